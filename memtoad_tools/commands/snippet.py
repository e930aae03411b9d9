"""`snippet`.

Open items are always the current ones. An entry's day is the full date in its heading, or else
that of the commit that brought it, or of its file's last change while uncommitted. With no
history, as in private mode, it is marked "day unknown" and listed under its last possible day;
`add --date` avoids that. For a deleted branch or a private diary, `--branch` matches only
notes.

JSON: `start`, `end`, `branch`, `projects`, `notes`, `decisions`, `lessons`, `open_items`,
`warnings`. Each item has a `project`; notes and entries have a `day`, or null. `--format json`
prints this bare, and `--json` adds `text`.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import get_args

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad.project import current_project, find_project
from memtoad.text.printing import printable
from memtoad_tools.snippet import collect, formats, period


def add_options(parser: ArgumentParser) -> None:
    days = parser.add_mutually_exclusive_group()
    for name, text in (
        ("today", "today's work (the default)"),
        ("yesterday", "yesterday's work"),
        ("week", "the last seven days, today included"),
    ):
        days.add_argument(f"--{name}", dest="period", action="store_const", const=name, help=text)
    days.add_argument(
        "--range", nargs=2, metavar=("START", "END"), help="two days as YYYY-MM-DD, both included"
    )
    parser.add_argument("--branch", metavar="NAME", help="only work done on this branch")
    parser.add_argument("--all-projects", action="store_true", help="add registered diaries")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=get_args(formats.Format),
        default="markdown",
        help="default: markdown",
    )


def run(args: Namespace) -> Result:
    days = period.between(*args.range) if args.range else period.named(args.period or "today")
    branch = (args.branch or "").strip()
    if args.branch is not None and not branch:
        raise UsageError("--branch is empty. Name a branch, or leave the option out.")
    if args.all_projects:
        summary = collect.summarise_all(find_project(os.getcwd()), days, branch)
    else:
        summary = collect.summarise(current_project(), days, branch)
    if not args.json:
        for warning in summary.warnings:  # apart from the summary, which gets pasted elsewhere
            print(printable(f"warning: {warning}"), file=sys.stderr)
    text = formats.render(summary, args.format)
    return Result({**formats.as_data(summary), "text": text}, text)
