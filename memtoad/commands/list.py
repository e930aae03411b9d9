"""`list`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad.text.lines import one_line

_STATEMENT_LENGTH = 80  # enough to recognise an entry by; `show` has the rest


def add_options(parser: ArgumentParser) -> None:
    filter_options(parser)


def run(args: Namespace) -> Result:
    project = current_project()
    wanted = filter_of(args, project)
    entries = [entry for entry in Diary.read(project).entries if wanted.admits(entry)]
    lines = []
    for entry in entries:
        label = "" if entry.is_active else f" [{entry.status}]"
        statement = one_line(entry.statement, _STATEMENT_LENGTH)
        lines.append(f"{entry.kind:8}  {entry.slug}{label}: {statement}")
    return Result([entry.published() for entry in entries], "\n".join(lines) or "No entries.")
