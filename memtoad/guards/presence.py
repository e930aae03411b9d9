"""Ruling out command guards at once. It runs before every command, so it opens no index."""

from __future__ import annotations

import re

from memtoad import files
from memtoad.project import DECISIONS, LESSONS, Project

# A search that starts with a literal is many times as fast as one that ignores letter case.
_LABELS = (rb"orbid[ _-][Cc]", rb"ORBID[ _-][Cc]")


def may_guard_commands(project: Project) -> bool:
    """Say whether the diary could hold a `Forbid command`."""
    for name in (LESSONS, DECISIONS):
        data = files.read_bytes(project.diary_path(name)) or b""
        if any(re.search(label, data) for label in _LABELS):
            return True
    return False
