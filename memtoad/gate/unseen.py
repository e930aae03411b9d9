"""Diary files that no commit shows. Only its time can tell that such a file was updated."""

from __future__ import annotations

import os
from collections.abc import Sequence

from memtoad import files
from memtoad.project import DIARY_FILES, RENDERED, Project

_LARGEST_STARTER = 4096  # bytes; a larger file need not be read to know that someone wrote in it


def unseen_files(project: Project, names: Sequence[str]) -> list[str]:
    """Return those of `names` that lie behind a symlink, or that git ignores."""
    linked = [name for name in names if os.path.realpath(project.path(name)) != project.path(name)]
    others = [name for name in names if name not in linked]
    if not others:
        return linked
    return linked + project.git.ignored(others)


def unseen_updates(project: Project, since: float, until: float = float("inf")) -> list[str]:
    """Return the unseen diary files that were written between two times."""
    written = []
    for name in DIARY_FILES:
        path = project.path(name)
        if not os.path.exists(path) or not since <= os.path.getmtime(path) <= until:
            continue
        if not _is_starter(project, path):  # installing is not an update
            written.append(name)
    return unseen_files(project, written)


def _is_starter(project: Project, path: str) -> bool:
    if os.path.getsize(path) > _LARGEST_STARTER:
        return False
    starter = project.path(f"{RENDERED}/{os.path.basename(path)}")
    return _words(path) == _words(starter)  # words, because a checkout may change line endings


def _words(path: str) -> list[bytes]:
    return (files.read_bytes(path) or b"").split()
