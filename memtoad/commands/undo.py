"""`undo`: take back the last save."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.restore import undo
from memtoad.gate import staging
from memtoad.project import current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def run(args: Namespace) -> Result:
    project = current_project()
    diff = undo(project, dry_run=args.dry_run)
    verb = "Would take" if args.dry_run else "Took"
    text = f"{verb} back the last save:\n\n{diff}"
    if not args.dry_run and (stale := staging.staged_otherwise(project)):
        text += f"\nThe next commit may still hold it. Run `{staging.add_command(project, stale)}`."
    return Result({"diff": diff, "dry_run": args.dry_run}, text)
