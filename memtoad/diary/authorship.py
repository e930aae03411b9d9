"""When each git-ignored diary file got new text, and from which work tree.

A modification time tells neither: all work trees write the one file, and `touch` or a restore
moves the time without adding a word. The record needs no lock, because a row that gets lost
only makes a save look like a hand edit.
"""

from __future__ import annotations

import contextlib
import os
import zlib
from typing import NamedTuple

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project

_BY_HAND = "*"  # nothing tells who made such an edit, so it counts for every work tree
_KEPT_VERSIONS = 500


class _Version(NamedTuple):
    digest: str
    time: float
    author: str


def update_times(project: Project, name: str) -> list[float]:
    """Return when a file was updated in a way that counts for this work tree."""
    recorded = _read(project, name)
    if not recorded:  # any text is new then, so a large file need not be read
        path = project.diary_path(name)
        return [os.path.getmtime(path)] if os.path.exists(path) else []
    versions = recorded + _hand_edit(project, name, recorded)
    authors = (_author(project), _BY_HAND)
    return [version.time for version in versions if version.author in authors]


def is_known(project: Project, name: str, content: bytes) -> bool:
    """Say whether the file has held exactly this before."""
    digest = _digest(content)
    return any(version.digest == digest for version in _read(project, name))


def record_hand_edits(project: Project) -> None:
    """Note the text that no save accounts for, before something else moves a file's time."""
    for name in project.ignored_diary_files:
        with contextlib.suppress(MemtoadError):  # unrecorded, the edit counts by the file's time
            recorded = _read(project, name)
            if edit := _hand_edit(project, name, recorded):
                _write(project, name, recorded + edit)


def record_save(project: Project, name: str, time: float | None = None) -> None:
    """Credit a file's present text to this work tree, as of `time` or else of its writing."""
    if name not in project.ignored_diary_files:
        return
    with contextlib.suppress(MemtoadError):  # unrecorded, the save counts as a hand edit
        path = project.diary_path(name)
        digest = _digest(files.read_bytes(path) or b"")
        saved = _Version(digest, time or os.path.getmtime(path), _author(project))
        _write(project, name, [*_read(project, name), saved])


def _hand_edit(project: Project, name: str, recorded: list[_Version]) -> list[_Version]:
    """Return the present version, unless the file has held that text before."""
    path = project.diary_path(name)
    content = files.read_bytes(path)
    if content is None:
        return []
    digest = _digest(content)
    if any(version.digest == digest for version in recorded):
        return []
    return [_Version(digest, os.path.getmtime(path), _BY_HAND)]


def _author(project: Project) -> str:
    """Name a work tree by its git folder, which stays when the work tree is moved."""
    return os.path.basename(project.git_dir) if project.is_linked else ""


def _digest(content: bytes) -> str:
    return f"{len(content)}:{zlib.crc32(content):08x}"


def _read(project: Project, name: str) -> list[_Version]:
    if name not in project.ignored_diary_files:  # each work tree has its own
        return []
    rows = files.read_state(_record_path(project, name)).get("versions", [])
    try:
        return [_Version(digest, float(time), author) for digest, time, author in rows]
    except (TypeError, ValueError):
        return []


def _write(project: Project, name: str, versions: list[_Version]) -> None:
    files.write_state(_record_path(project, name), {"versions": versions[-_KEPT_VERSIONS:]})


def _record_path(project: Project, name: str) -> str:
    return project.common_path(f"authorship/{os.path.basename(name)}.json")
