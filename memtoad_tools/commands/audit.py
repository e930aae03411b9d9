"""`audit`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad_tools.audit.drift import measure
from memtoad_tools.audit.fix import fix
from memtoad_tools.audit.instructions import read_instructions


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fix", action="store_true", help="list unmentioned rules in a section of CLAUDE.md"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="show the diff of --fix and write nothing"
    )
    parser.add_argument("--strict", action="store_true", help="exit 1 if anything has drifted")


def run(args: Namespace) -> Result:
    from memtoad_tools.audit.report import describe

    project = current_project()
    diary = Diary.read(project)
    fixed = None
    if args.fix or args.dry_run:
        fixed = fix(project, diary, read_instructions(project), args.dry_run)
    drift = measure(project, diary, read_instructions(project))
    data = {**asdict(drift), "fix": asdict(fixed) if fixed else None}
    return Result(data, describe(drift, fixed), int(args.strict and bool(drift.findings)))
