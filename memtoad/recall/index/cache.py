"""Where the index is kept, when it is stale, and what happens when it cannot be used."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from memtoad import files
from memtoad.diary import access
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, Project
from memtoad.recall.index.queries import Index

T = TypeVar("T")

# The code that decides what an index holds.
_SOURCE_FILES = (
    "files.py",
    "diary/stale/citations.py",
    "recall/naming.py",
    "recall/cues.py",
    "recall/paths.py",
)
_SOURCE_FOLDERS = ("text", "diary", "diary/read", "recall/index")
_LOCK_SECONDS = 10  # long enough for another process to index a large diary
_ABANDONED_SECONDS = 30 * 24 * 3600  # an engine that is still in use merely indexes once more
# Damage shows as an error of SQLite's, or as a stored value that does not decode.
_DAMAGE = (sqlite3.Error, OSError, ValueError, LookupError, TypeError)


def with_index(project: Project, use: Callable[[Index], T]) -> T:
    """Call `use` on the index. A damaged cache is rebuilt, and an unusable one is bypassed."""
    access.prepare(project)
    path = project.cache_path(f"index-{_engine_fingerprint()}.sqlite")
    for _attempt in ("as it is", "rebuilt"):
        try:
            if not os.path.exists(path):
                _prepare_folder(os.path.dirname(path))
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


@lru_cache(maxsize=1)
def _engine_fingerprint() -> str:
    """Name this engine's way of reading, so that engines that differ keep separate indexes.

    A project's copy, the plugin and the installed command may all serve one diary. The version
    cannot tell them apart, because a project may be installed from any commit.
    """
    engine = os.path.dirname(files.__file__)
    sources = [os.path.join(engine, name) for name in _SOURCE_FILES]
    for folder in _SOURCE_FOLDERS:
        sources += _files_in(os.path.join(engine, folder), ".py")
    checksum = 0
    for path in sources:
        with open(path, "rb") as source:
            checksum = zlib.crc32(source.read(), checksum)
    return f"{checksum:08x}"


def _prepare_folder(folder: str) -> None:
    """Make room for a new index, and delete those that earlier engines left behind."""
    files.make_folder(folder, private=True)
    for path in _files_in(folder, ".sqlite"):
        if not os.path.basename(path).startswith("index-"):
            continue
        with contextlib.suppress(OSError):  # another process may be deleting it too
            if time.time() - os.path.getmtime(path) > _ABANDONED_SECONDS:
                files.remove(path)


def _files_in(folder: str, ending: str) -> list[str]:
    """Return the files with an ending. A hidden one is an editor's, and may lead nowhere."""
    names = [name for name in os.listdir(folder) if name.endswith(ending)]
    return [os.path.join(folder, name) for name in sorted(names) if not name.startswith(".")]


def _use_at(location: str, project: Project, use: Callable[[Index], T]) -> T:
    connection = sqlite3.connect(location, timeout=_LOCK_SECONDS, isolation_level=None)
    with contextlib.closing(connection) as db:
        index = Index(project, db)
        stamps = {name: files.stamp(project.diary_path(name)) for name in DIARY_FILES}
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
