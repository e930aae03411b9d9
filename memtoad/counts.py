"""Counting what the memory does in a clone, for `stats`.

Only slugs, session ids and numbers are kept: nothing of a prompt, a command or a file.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Iterable
from typing import Literal

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project

EntryUse = Literal["offered", "opened", "fired"]

_FILE_BYTES = 400_000  # about 5,000 counts, which is months of daily work
_SUBJECT_LENGTH = 200  # the longest slug that `save` accepts


def count_entries(project: Project, use: EntryUse, slugs: Iterable[str]) -> None:
    """Count one use of each entry, however often it is named."""
    _append(project, use, dict.fromkeys(slugs, 1))


def count_denied_commit(project: Project) -> None:
    """Count a commit that the gate or the git hook refused."""
    _append(project, "denied", {"commit": 1})


def count_characters(project: Project, session: str, characters: int) -> None:
    """Count text that a hook put before the model."""
    _append(project, "characters", {session: characters})


def count_files(project: Project) -> tuple[str, str]:
    """Return the older and the newer file. Each line is `[time, what, subject, amount]`."""
    return project.common_path("counts.old.jsonl"), project.common_path("counts.jsonl")


def _append(project: Project, what: str, amounts: dict[str, int]) -> None:
    """Add lines in one write, so that parallel hooks need no lock."""
    if not amounts:
        return
    now = int(time.time())
    lines = ""
    for subject, amount in amounts.items():
        lines += json.dumps([now, what, subject[:_SUBJECT_LENGTH], amount]) + "\n"
    # A full disk or a sandbox costs a count, and never the work that was being counted.
    with contextlib.suppress(OSError, MemtoadError):
        older, newer = count_files(project)
        files.require_regular(newer)
        files.make_folder(os.path.dirname(newer))
        if os.path.exists(newer) and os.path.getsize(newer) > _FILE_BYTES:
            files.move(newer, older)
        files.append(newer, lines.encode())
