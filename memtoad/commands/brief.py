"""`brief`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, needs_install, positive
from memtoad.project import current_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memtoad.recall.brief import Briefing
_INSTALLED = "needs the installed command"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget", type=positive, default=2000, metavar="N", help="tokens (default: 2000)"
    )
    parser.add_argument("--explain", action="store_true", help="say why each item is in or out")
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def run(args: Namespace) -> Result:
    from memtoad.recall.brief import brief as build

    if args.all_projects:
        raise needs_install("--all-projects")
    return briefed(
        build(current_project(), os.getcwd(), args.budget, explain=args.explain), args.explain
    )


def briefed(briefing: Briefing, explain: bool) -> Result:
    """Return a briefing's result."""
    data: dict[str, Any] = {"text": briefing.text, "left_out": briefing.left_out}
    lines = [briefing.text]
    if explain:
        data["items"] = briefing.explanation()
        lines.append("\nWhy each item is in or out:")
        for row in data["items"]:
            verdict = "in " if row["included"] else "out"
            lines.append(f"{verdict} {row['kind']} {row['name']}: {row['reason']}")
    return Result(data, "\n".join(lines))
