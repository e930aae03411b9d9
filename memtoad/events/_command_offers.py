"""Entries that bear on a shell command: on its words, its files and what it printed."""

from __future__ import annotations

from memtoad.events._offering import Expected, names_within, offered
from memtoad.hosts.messages import Event, Reply
from memtoad.project import DiaryFiles, Project
from memtoad.recall import unprompted
from memtoad.recall.index import Index, with_index
from memtoad.shell.programs import may_use_files


def offer_for_command(event: Event, project: Project) -> Reply:
    """Show the entries that the context has not seen."""
    paths = _files_used(event, project)
    offers = with_index(project, lambda index: _offers(index, event, paths))
    return offered(event, project, offers, "this command")


def _files_used(event: Event, project: Project) -> list[str]:
    if not may_use_files(event.command):
        return []
    # The shell's parser takes a third of an interpreter start to load.
    from memtoad.shell.operands import files_used

    return names_within(project, files_used(event.command, event.cwd, event.launch_folder))


def _offers(index: Index, event: Event, paths: list[str]) -> list[unprompted.Offer]:
    for_files = unprompted.for_files(index, paths)
    if _quotes_diary(index.project.diary, event, paths):
        return for_files
    expected = Expected(event)
    offers = unprompted.for_output(index, event.output) + for_files
    offers += unprompted.for_identifiers(index, event.command)
    offers += unprompted.for_work(index, event.command, expected)
    if event.failed:
        offers += unprompted.for_work(index, event.output, expected)
    return offers


def _quotes_diary(names: DiaryFiles, event: Event, paths: list[str]) -> bool:
    """Say whether the command opened the diary, or came upon it as `grep -r` and `git diff` do."""
    if f"{names.folder}/" in event.command or names.folder in event.command.split():
        return True
    for name in names:
        if name in paths or f"{name}:" in event.output or f"+++ b/{name}" in event.output:
            return True
    return False
