"""`list`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad.recall.naming import label
from memtoad.text.lines import one_line

_STATEMENT_LENGTH = 80  # enough to recognise an entry by; `show` has the rest


def add_options(parser: ArgumentParser) -> None:
    filter_options(parser)
    parser.add_argument("--names", action="store_true", help="print only the active entries' names")


def run(args: Namespace) -> Result:
    project = current_project()
    wanted = filter_of(args, project)
    entries = [entry for entry in Diary.read(project).entries if wanted.admits(entry)]
    if args.names:
        entries = [entry for entry in entries if entry.is_active]
        lines = [label(entry) for entry in entries]
    else:
        lines = [_summary(entry) for entry in entries]
    return Result([entry.published() for entry in entries], "\n".join(lines) or "No entries.")


def _summary(entry: Entry) -> str:
    status = "" if entry.is_active else f" [{entry.status}]"
    statement = one_line(entry.statement, _STATEMENT_LENGTH)
    return f"{entry.kind:8}  {entry.heading_name}{status}: {statement}"
