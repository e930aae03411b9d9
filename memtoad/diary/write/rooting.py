"""Turning the paths that someone types into `Applies to` patterns, which start at the root."""

from __future__ import annotations

import copy
import os
import posixpath
import re
from typing import Any

from memtoad.diary.stale.paths import KnownPaths
from memtoad.diary.write.batch import Batch, validate
from memtoad.findings import Finding
from memtoad.project import Project
from memtoad.text import globs

# Any other backslash is an escape, as in `app/\[id\]/`.
_WINDOWS_SEPARATOR = r"(?<!/)\\(?:[\w.*{]|$)"


def rooted_batch(project: Project, batch: Any, cwd: str) -> tuple[Batch, list[Finding]]:
    """Return a batch with its patterns as they are to be stored, and word of those that differ."""
    validate(batch)
    batch = copy.deepcopy(batch)
    known = KnownPaths(project)
    stored = {}
    for name in ("decisions", "lessons", "amend"):
        for entry in batch.get(name, ()):
            for place, typed in enumerate(entry.get("applies_to", ())):
                stored[typed] = entry["applies_to"][place] = rooted(known, typed, cwd)
    return batch, [
        Finding("warning", "rooted", f"`{typed}` is stored as `{pattern}`, from the root.")
        for typed, pattern in stored.items()
        if typed != pattern
    ]


def rooted(known: KnownPaths, typed: str, cwd: str) -> str:
    """Return what a pattern that was typed in the folder `cwd` means."""
    if typed.startswith("!"):
        return "!" + rooted(known, typed.lstrip("!"), cwd)
    pattern = typed.replace("\\", "/") if re.search(_WINDOWS_SEPARATOR, typed) else typed
    folder = known.project.relative(cwd) or ""
    if os.path.isabs(pattern):
        # In a project at /app, `/app/**` may well be a pattern for its folder `app`.
        path = None if _matches_a_file(known, pattern) else known.project.relative(pattern)
    elif folder and _starts_here(known, pattern, folder):
        path = posixpath.normpath(posixpath.join(folder, pattern))
    else:
        path = None
    if path is None:
        return pattern
    if path in ("", "."):
        return "**"
    anchor = "" if "/" in path else "/"  # a bare name would match at any depth
    return anchor + path + ("/" if pattern.endswith("/") else "")


def _starts_here(known: KnownPaths, pattern: str, folder: str) -> bool:
    """The reading that finds files wins, and the folder's if both do."""
    first, _, rest = pattern.rstrip("/").partition("/")
    if first in (".", ".."):
        return True
    if first == "**" or (not rest and "*" in first):  # it takes in this folder as it is
        return False
    if _matches_a_file(known, f"{folder}/{pattern}"):
        return True
    if _matches_a_file(known, pattern):
        return False
    # The files are yet to be written.
    is_here = os.path.lexists(known.project.path(f"{folder}/{first}"))
    return is_here or (bool(rest) and not os.path.lexists(known.project.path(first)))


def _matches_a_file(known: KnownPaths, pattern: str) -> bool:
    return any(globs.matching(pattern, known.files))
