"""`check`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.gate import checks
from memtoad.project import current_project, find_project


def add_options(parser: ArgumentParser) -> None:
    commits = parser.add_mutually_exclusive_group()
    commits.add_argument("--staged", action="store_true", help="also judge the staged changes")
    commits.add_argument("--range", metavar="A..B", help="also judge each commit of a range")
    parser.add_argument("--quiet", action="store_true", help="print only what concerns a commit")


def run(args: Namespace) -> Result:
    if (args.staged or args.range) and find_project(os.getcwd()) is None:
        nothing = {"entries": 0, "errors": [], "warnings": [], "notes": []}
        return Result(nothing, "" if args.quiet else "There is no diary here, so nothing is gated.")
    findings, entries = checks.run(current_project(), staged=args.staged, revisions=args.range)
    data = {
        f"{level}s": [finding.published() for finding in findings if finding.level == level]
        for level in ("error", "warning", "note")
    }
    shown = [f for f in findings if not args.quiet or f.level == "error" or f.code in checks.URGENT]
    total = f"{entries} entries, {len(data['errors'])} errors, {len(data['warnings'])} warnings."
    lines = [*map(str, shown), *([] if args.quiet else [total])]
    return Result({"entries": entries, **data}, "\n".join(lines), int(bool(data["errors"])))
