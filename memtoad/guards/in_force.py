"""The guards in force, kept in the cache until the entries change.

The index takes an interpreter start to load, so it is imported only to fill that cache.
"""

from __future__ import annotations

import contextlib
import json
import re
import zlib
from collections.abc import Callable
from typing import Any

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import CONFIG, Project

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
    stamps = [files.stamp(path) for path in _sources(project)]
    record = project.derived_path(name)
    known = files.read_state(record)
    if known.get("checksum") == _checksum(stamps, known.get("guards")):
        return list(known["guards"])
    guards = read(project)
    with contextlib.suppress(MemtoadError, OSError):  # without a cache, they are read each time
        project.make_derived_folder()
        files.write_state(record, {"checksum": _checksum(stamps, guards), "guards": guards})
    return guards


def _sources(project: Project) -> list[str]:
    sources = [
        project.diary_path(project.diary.lessons),
        project.diary_path(project.diary.decisions),
    ]
    return [*sources, project.installation.path(CONFIG)]


def _checksum(stamps: list[str], guards: object) -> int:
    """It covers the guards too, so that a damaged record reads as an outdated one."""
    return zlib.crc32(json.dumps([stamps, guards]).encode())


def _read_line_guards(project: Project) -> Stored:
    from memtoad.guards.guard import active_guards
    from memtoad.recall.index import with_index

    entries = with_index(project, lambda index: list(map(index.entry, index.active_guards())))
    return [guard.arguments() for guard in active_guards(entries)]


def _read_command_guards(project: Project) -> Stored:
    if not any(
        _has_command_label(project.diary_path(name))
        for name in (project.diary.lessons, project.diary.decisions)
    ):
        return []  # few diaries have one, and the others need not wait for the index
    from memtoad.guards.guard import command_guards
    from memtoad.recall.index import with_index

    entries = with_index(
        project, lambda index: list(map(index.entry, index.active_command_guards()))
    )
    return [guard.arguments() for guard in command_guards(entries)]


def _has_command_label(path: str) -> bool:
    data = files.read_bytes(path) or b""
    return any(re.search(label, data) for label in _COMMAND_LABELS)
