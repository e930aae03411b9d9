"""A change to one diary file, and how it is kept on disk to be taken back."""

from __future__ import annotations

import os
from typing import NamedTuple

from memtoad import files
from memtoad.project import DIARY_FILES


class Revision(NamedTuple):
    """A change to one diary file. A text of None means that there is no file."""

    name: str
    before: str | None
    after: str | None


def store(folder: str, revisions: list[Revision]) -> None:
    """Keep revisions in an empty folder."""
    contents = {}
    for name, before, after in revisions:
        before_path, after_path = _paths(folder, name)
        contents[before_path] = before
        contents[after_path] = after
    files.write_all(contents)


def load(folder: str) -> list[Revision]:
    """Return the revisions that a folder keeps."""
    revisions = []
    for name in DIARY_FILES:
        before, after = map(files.read_text, _paths(folder, name))
        if before is not None or after is not None:
            revisions.append(Revision(name, before, after))
    return revisions


def _paths(folder: str, name: str) -> tuple[str, str]:
    stem = os.path.join(folder, os.path.basename(name))
    return f"{stem}.before", f"{stem}.after"
