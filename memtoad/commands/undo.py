"""`undo`: take back the last save."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.undo import undo
from memtoad.project import current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def run(args: Namespace) -> Result:
    diff = undo(current_project(), dry_run=args.dry_run)
    verb = "Would take" if args.dry_run else "Took"
    return Result({"diff": diff, "dry_run": args.dry_run}, f"{verb} back the last save:\n\n{diff}")
