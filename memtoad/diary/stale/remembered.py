"""Stale marks for recall, which cannot afford to ask git each time that it gives an entry.

An answer is kept with the files that it rests on, and stands while those are as they were.
"""

from __future__ import annotations

import contextlib
import os
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memtoad import files
from memtoad.diary.model import Entry
from memtoad.diary.stale.gone import Gone
from memtoad.errors import MemtoadError
from memtoad.project import Project

_HOOK_SECONDS = 1.0  # the agent waits, and git needs a tenth of this in a project of usual size
_HISTORY_SECONDS = 7 * 24 * 3600  # it seldom changes, though a shallow clone may be deepened
_UNSURE_SECONDS = 600  # for a mark, since a name may come back anywhere, and after git failed


class _Answer(NamedTuple):
    """What is kept for one entry."""

    checksum: int  # of the entry's text
    expires: float
    index_stamp: str  # only with a mark, which the next `git add` or commit may end
    grounds: list[tuple[str, str, bool]]  # a path, a word or none, and whether that was there
    gone: list[Gone]


def remembered_marks(
    project: Project, entries: Iterable[Entry], seconds: float = _HOOK_SECONDS
) -> dict[str, list[Gone]]:
    """Return `stale_marks` for a few entries, as far as git answers in time."""
    if not project.git_dir:
        return {}
    marks = {}
    unknown = []
    for entry in entries:
        gone = _recalled(project, entry)
        if gone is None:
            unknown.append(entry)
        else:
            marks[entry.key] = gone
    if unknown:
        marks.update(_found_out(project, unknown, seconds))
    return {key: gone for key, gone in marks.items() if gone}


def _recalled(project: Project, entry: Entry) -> list[Gone] | None:
    """Return the kept answer, if it still stands."""
    if not entry.is_active:
        return []
    try:
        answer = _Answer(**files.read_state(_answer_path(project, entry)))
        if answer.checksum != _checksum(entry.text) or answer.expires < time.time():
            return None
        if answer.gone and answer.index_stamp != _index_stamp(project):
            return None
        if any(_is_there(project, path, word) != was for path, word, was in answer.grounds):
            return None
        return [Gone(*fields) for fields in answer.gone]
    except (TypeError, ValueError):  # there is none, or it is damaged
        return None


def _found_out(project: Project, entries: list[Entry], seconds: float) -> dict[str, list[Gone]]:
    # Most hooks find every answer kept, and this costs about an interpreter start.
    from memtoad.diary.stale.survey import survey

    marks = defaultdict(list)
    grounds = defaultdict(list)
    lifetimes = {entry.key: float("inf") for entry in entries}
    try:
        for key, path, word, gone, needs_history in survey(project, entries, seconds):
            if path:
                grounds[key].append((path, word, _is_there(project, path, word)))
            if needs_history:
                lifetimes[key] = _HISTORY_SECONDS
            if gone:
                marks[key].append(gone)
    except Exception:  # whatever broke, the entries are still worth giving
        lifetimes = dict.fromkeys(lifetimes, _UNSURE_SECONDS)
    for entry in entries:
        lost = marks[entry.key]
        expires = time.time() + (_UNSURE_SECONDS if lost else lifetimes[entry.key])
        checksum = _checksum(entry.text)
        answer = _Answer(checksum, expires, _index_stamp(project), grounds[entry.key], lost)
        with contextlib.suppress(MemtoadError, OSError):  # then git is asked again
            project.make_derived_folder()
            files.write_state(_answer_path(project, entry), answer._asdict())
    return marks


def _is_there(project: Project, path: str, word: str) -> bool:
    if not word:
        return os.path.lexists(project.path(path))
    try:
        content = files.read_bytes(project.path(path)) or b""
    except MemtoadError:
        return False
    # Compiling a pattern for each word would take longer than this.
    pieces = content.split(word.encode())
    neighbours = (before[-1:] + after[:1] for before, after in zip(pieces, pieces[1:]))
    return any(not re.search(rb"\w", pair) for pair in neighbours)


def _index_stamp(project: Project) -> str:
    return files.stamp(os.path.join(project.git_dir, "index"))


def _answer_path(project: Project, entry: Entry) -> str:
    return project.derived_path(f"stale/{_checksum(entry.key):08x}.json")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))
