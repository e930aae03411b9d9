"""The recorder, and entries that bear on a shell command, whether it succeeded or not."""

from __future__ import annotations

import re

from memtoad.errors import MemtoadError
from memtoad.events import project_of
from memtoad.events._offering import Expected, names_within, offered
from memtoad.gate import background
from memtoad.gate.cursor import projects_with_news
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import DIARY_FILES, Project
from memtoad.recall import unprompted
from memtoad.recall.index import Index, with_index
from memtoad.shell.programs import may_use_files

_OWN_COMMAND = r"""\bmemtoad(?:-diary|/__main__\.py)?["']? +-*[a-z]"""


def handle(event: Event) -> Reply:
    recorded = _record(event)
    if not event.command:  # a background task's notice
        return recorded
    try:
        return recorded.joined(_recall(event))
    except MemtoadError:
        if recorded == SILENCE:
            raise
        return recorded  # this is said only once, and the next command meets the error again


def _record(event: Event) -> Reply:
    if background.is_left_running(event) and project_of(event):
        background.expect_commit(event)
    projects = projects_with_news(event.command, event.cwd, event.launch_folder)
    if not projects:
        return SILENCE
    # Few commands move HEAD, and the recorder takes a third of an interpreter start to load.
    from memtoad.gate.after_commit import review_commits

    return review_commits(event, projects)


def _recall(event: Event) -> Reply:
    project = project_of(event)
    if project is None or project.config.recall != "full":
        return SILENCE
    if "memtoad" in event.command and re.search(_OWN_COMMAND, event.command):
        return SILENCE  # its input and output quote the entries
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
    if _quotes_diary(event, paths):
        return for_files
    expected = Expected(event)
    offers = unprompted.for_output(index, event.output) + for_files
    offers += unprompted.for_identifiers(index, event.command)
    offers += unprompted.for_work(index, event.command, expected)
    if event.failed:
        offers += unprompted.for_work(index, event.output, expected)
    return offers


def _quotes_diary(event: Event, paths: list[str]) -> bool:
    """Say whether the command opened the diary, or came upon it as `grep -r` and `git diff` do."""
    if "diary/" in event.command or "diary" in event.command.split():
        return True
    for name in DIARY_FILES:
        if name in paths or f"{name}:" in event.output or f"+++ b/{name}" in event.output:
            return True
    return False
