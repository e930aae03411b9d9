"""`brief`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, needs_install, positive
from memtoad.project import current_project
from memtoad.recall.briefing.compose import Briefing, Request, brief
from memtoad.recall.briefing.room import DEFAULT_BUDGET

_INSTALLED = "needs the installed command"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=positive,
        metavar="N",
        help=f"tokens (default: {DEFAULT_BUDGET}, or more to name every entry)",
    )
    parser.add_argument("--explain", action="store_true", help="say why each item is in or out")
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def run(args: Namespace) -> Result:
    if args.all_projects:
        raise needs_install("--all-projects")
    briefing = brief(current_project(), Request(os.getcwd(), args.budget, args.explain))
    return briefed(briefing, args.explain)


def briefed(briefing: Briefing, explain: bool) -> Result:
    """Return a briefing's result."""
    data: dict[str, object] = {"text": briefing.text, "left_out": briefing.left_out}
    lines = [briefing.text]
    if explain:
        data["items"] = [verdict._asdict() for verdict in briefing.verdicts]
        lines.append("\nWhy each item is in or out:")
        for verdict in briefing.verdicts:
            side = "in " if verdict.included else "out"
            lines.append(f"{side} {verdict.kind} {verdict.name}: {verdict.reason}")
    return Result(data, "\n".join(lines))
