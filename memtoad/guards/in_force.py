"""The guards in force, kept in the cache until the entries change.

The index takes an interpreter start to load, so it is imported only to fill that cache.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import CONFIG, Project

if TYPE_CHECKING:
    from memtoad.diary.model import Entry

# What `Guard.arguments` returns. Most commands meet no guard, and need not load the class.
Stored = list[dict[str, Any]]

# A search that starts with a literal is many times as fast as one that ignores letter case.
_COMMAND_LABELS = (rb"orbid[ _-][Cc]", rb"ORBID[ _-][Cc]")


def on_lines(project: Project) -> Stored:
    """Return the guards that have a `Forbid` pattern."""
    return _cached(project, "line-guards.json", _read_line_guards)


def on_commands(project: Project) -> Stored:
    """Return the guards that have a `Forbid command` pattern."""
    try:
        return _cached(project, "command-guards.json", _read_command_guards)
    except MemtoadError:  # the gate and the diary's copies go on, and the other hooks report it
        return []


def _cached(project: Project, name: str, read: Callable[[Project], Stored]) -> Stored:
    source = [project.entry_stamps(), files.stamp(project.installation.path(CONFIG))]
    return project.derived(name, source, lambda: read(project))


def _read_line_guards(project: Project) -> Stored:
    from memtoad.guards.guard import active_guards

    return [guard.arguments() for guard in active_guards(_guarding_entries(project))]


def _read_command_guards(project: Project) -> Stored:
    texts = [files.read_bytes(project.diary_path(name)) or b"" for name in project.diary.of_entries]
    if not any(re.search(label, text) for text in texts for label in _COMMAND_LABELS):
        return []  # few diaries have one, and the others need not wait for the index
    from memtoad.guards.guard import command_guards

    return [guard.arguments() for guard in command_guards(_guarding_entries(project))]


def _guarding_entries(project: Project) -> list[Entry]:
    from memtoad.recall.index import with_index

    return with_index(project, lambda index: list(map(index.entry, index.active_guards())))
