"""Entries that bear on a shell command: on its words, its files and what it printed."""

from __future__ import annotations

from memtoad.events._offering import Expected, names_within, offered
from memtoad.hosts.messages import Event, Reply
from memtoad.project import DiaryFiles, Project
from memtoad.recall import unprompted
from memtoad.recall.index import Index, with_index
from memtoad.shell.operands import files_used


def offer_for_command(event: Event, project: Project) -> Reply:
    """Show the entries that the context has not seen."""
    paths = names_within(project, files_used(event.command, event.cwd, event.launch_folder))
    offers = with_index(project, lambda index: _offers(index, event, paths))
    return offered(event, project, offers, "this command")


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
