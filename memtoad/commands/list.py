"""`list`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.diary.read.links import cited_files
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad.text.lines import one_line


def add_options(parser: ArgumentParser) -> None:
    filter_options(parser)


def run(args: Namespace) -> Result:
    project = current_project()
    wanted = filter_of(args, project)
    entries = [
        entry
        for entry in Diary.read(project).entries
        if wanted.admits(
            entry.kind, entry.tags, entry.applies_to, cited_files(entry.body) if args.path else []
        )
    ]
    lines = []
    for entry in entries:
        label = "" if entry.status == "active" else f" [{entry.status}]"
        lines.append(f"{entry.kind:8}  {entry.slug}{label}: {one_line(entry.statement, 80)}")
    return Result([entry.published() for entry in entries], "\n".join(lines) or "No entries.")
