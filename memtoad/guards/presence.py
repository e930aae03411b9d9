"""Ruling out command guards at once. It runs before every command, so it opens no index."""

from __future__ import annotations

import contextlib
import os
import re

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import DECISIONS, LESSONS, Project

# A search that starts with a literal is many times as fast as one that ignores letter case.
_LABELS = (rb"orbid[ _-][Cc]", rb"ORBID[ _-][Cc]")


def may_guard_commands(project: Project) -> bool:
    """Say whether the diary could hold a `Forbid command`. Unchanged files are not read again."""
    paths = [project.diary_path(name) for name in (LESSONS, DECISIONS)]
    stamps = [files.stamp(path) for path in paths]
    record = project.cache_path("command-guards.json")
    known = files.read_state(record)
    if known.get("stamps") == stamps:
        return known.get("found") is not False
    found = any(map(_has_label, paths))
    with contextlib.suppress(MemtoadError, OSError):  # without a cache, they are read each time
        files.make_folder(os.path.dirname(record), private=True)  # the index will be there too
        files.write_state(record, {"stamps": stamps, "found": found})
    return found


def _has_label(path: str) -> bool:
    data = files.read_bytes(path) or b""
    return any(re.search(label, data) for label in _LABELS)
