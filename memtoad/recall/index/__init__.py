"""The diary's search index: a SQLite cache that follows the files, and may be deleted any time.

All of the engine's SQL is in this package.
"""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from memtoad import files
from memtoad.diary import access
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.index.queries import Index

__all__ = ["Index", "with_index"]

T = TypeVar("T")

_LOCK_SECONDS = 10  # long enough for another process to index a large diary
# Damage shows as an error of SQLite's, or as a stored value that does not decode.
_DAMAGE = (sqlite3.Error, OSError, ValueError, LookupError, TypeError)


def with_index(project: Project, use: Callable[[Index], T]) -> T:
    """Call `use` on the index. A damaged cache is rebuilt, and an unusable one is bypassed."""
    access.prepare(project)
    path = project.derived_path("index.sqlite")
    for _attempt in ("as it is", "rebuilt"):
        try:
            if not os.path.exists(path):
                project.make_derived_folder()
            return _use_at(path, project, use)
        except _DAMAGE as error:
            if "locked" in str(error):  # the file is sound, and another process is using it
                break
            files.remove(path)
    try:
        return _use_at(":memory:", project, use)
    except sqlite3.OperationalError as error:
        raise MemtoadError(
            "no_fts5", f"SQLite cannot build the index ({error}). Use a Python with FTS5."
        ) from None


def _use_at(location: str, project: Project, use: Callable[[Index], T]) -> T:
    connection = sqlite3.connect(location, timeout=_LOCK_SECONDS, isolation_level=None)
    with contextlib.closing(connection) as db:
        index = Index(project, db)
        stamps = {name: files.stamp(project.diary_path(name)) for name in project.diary}
        db.execute("BEGIN")  # so that all queries see one state, whoever else refreshes
        if index.stamps() != stamps:
            # The diary's parsers take longer to import than a fresh index takes to answer.
            from memtoad.recall.index.building import refresh

            db.execute("COMMIT")
            db.execute("PRAGMA synchronous = OFF")  # a crash costs only a rebuild
            db.execute("BEGIN IMMEDIATE")
            refresh(db, index, stamps)
            db.execute("COMMIT")
        return use(index)
