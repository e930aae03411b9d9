"""Diary files that no commit shows, and whether they were updated."""

from __future__ import annotations

import os
from collections.abc import Sequence

from memtoad import files, fragments
from memtoad.diary import authorship
from memtoad.gate.reflog import read_reflog
from memtoad.project import Project

_LARGEST_STARTER = 4096  # bytes; a larger file need not be read to know that someone wrote in it


def unseen_files(project: Project, names: Sequence[str]) -> list[str]:
    """Return those of `names` that lie behind a symlink or in another work tree, or are ignored."""
    linked = [name for name in names if _lies_elsewhere(project, name)]
    others = [name for name in names if name not in linked and not _is_in_index(project, name)]
    if not others:
        return linked
    return linked + project.git.ignored(others)


def _lies_elsewhere(project: Project, name: str) -> bool:
    return os.path.realpath(project.diary_path(name)) != project.path(name)


def _is_in_index(project: Project, name: str) -> bool:
    """Git ignores no file that it tracks, so it need not be asked about those."""
    return project.tracks(name)


def has_unseen_update(project: Project, *, amending: bool) -> bool:
    """Say whether an update of an unseen file serves the next commit."""
    if all(
        _is_in_index(project, name) and not _lies_elsewhere(project, name) for name in project.diary
    ):
        return False  # no file is unseen, so the reflog need not be read
    since = read_reflog(project).update_needed_since(amending=amending)
    return bool(unseen_updates(project, since))


def unseen_updates(project: Project, since: float, until: float = float("inf")) -> list[str]:
    """Return the unseen diary files that this work tree updated between two times."""
    if project.is_linked:  # git writes this file once, as it adds the work tree
        since = max(since, os.path.getmtime(os.path.join(project.git_dir, "commondir")))
    written = []
    for name in project.diary:
        if any(since <= time <= until for time in _update_times(project, name)):
            written.append(name)
    return unseen_files(project, written)


def _update_times(project: Project, name: str) -> list[float]:
    times = []
    path = project.diary_path(name)
    # Installing is not an update. A file that `git clean` took comes back, so its updates count.
    if not (os.path.exists(path) and _is_starter(project, path)):
        times += authorship.update_times(project, name)
    return times


def _is_starter(project: Project, path: str) -> bool:
    if os.path.getsize(path) > _LARGEST_STARTER:
        return False
    starter = fragments.find(project, os.path.basename(path)).encode()
    # By words, because a checkout may change line endings.
    return (files.read_bytes(path) or b"").split() == starter.split()
