"""The cache of vectors: one SQLite file for each diary, which may be deleted at any time."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from memtoad import __version__, files
from memtoad.diary.model import Entry
from memtoad.project import Project
from memtoad.text.lines import counted
from memtoad_tools.semantic.embedder import Embedder, Vectors

Cut = Callable[[Entry], list[str]]
_NAME = "vectors-1.sqlite"
_BATCH = 16  # entries between commits, so that an interrupted run keeps its work
_THREADS = 4  # leaves the rest of a large machine to the user


def vectors(
    model: Embedder, project: Project, view: str, entries: Mapping[bytes, Entry], cut: Cut
) -> Iterator[tuple[bytes, Vectors]]:
    """Yield each entry's hash and the vectors of its `cut`, embedding only what is new.

    A `view` is one way of cutting. A damaged cache is rebuilt, and an unusable one is bypassed.
    """
    path = project.cache_path(_NAME)
    maker = f"{__version__} {model.identity}"
    for location in (path, path, ":memory:"):  # as it is, then made anew, then not on disk
        try:
            if location == path:
                files.make_folder(os.path.dirname(path), private=True)
            with closing(sqlite3.connect(location, timeout=10)) as db:
                stored = _stored(db, view, maker, entries, model.width)
                missing = [key for key in entries if key not in stored]
                for batch in _embedded(model, missing, lambda key: cut(entries[key])):
                    stored.update(batch)
                    with db:
                        rows = [(view, key, maker, blob) for key, blob in batch.items()]
                        db.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
            break
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":  # in use, not damaged
                files.remove(path)
    for key, blob in stored.items():
        yield key, np.frombuffer(blob, np.float16).reshape(-1, model.width).astype(np.float32)


def _stored(
    db: sqlite3.Connection, view: str, maker: str, wanted: Mapping[bytes, object], width: int
) -> dict[bytes, bytes]:
    """Return the rows that are still good, and delete the others."""
    db.execute("PRAGMA synchronous = OFF")
    db.execute("CREATE TABLE IF NOT EXISTS vectors (view, hash, maker, blob, UNIQUE (view, hash))")
    row_bytes = width * np.dtype(np.float16).itemsize
    good = {}
    stale = []
    query = "SELECT hash, maker, blob FROM vectors WHERE view = ?"
    for key, made_by, blob in db.execute(query, [view]):
        whole = isinstance(blob, bytes) and blob and len(blob) % row_bytes == 0
        if whole and key in wanted and made_by == maker:
            good[key] = blob
        else:
            stale.append((view, key))
    if stale:
        with db:
            db.executemany("DELETE FROM vectors WHERE view = ? AND hash = ?", stale)
    return good


def _embedded(
    model: Embedder, keys: list[bytes], cut: Callable[[bytes], list[str]]
) -> Iterator[dict[bytes, bytes]]:
    def blob(key: bytes) -> bytes:
        return model.embed(cut(key)).astype(np.float16).tobytes()

    batches = [keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)]
    with ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1)) as pool:
        for batch in _with_progress(batches):
            yield dict(zip(batch, pool.map(blob, batch), strict=True))


def _with_progress(batches: list[list[bytes]]) -> Iterable[list[bytes]]:
    if len(batches) < 2 or not sys.stderr.isatty():
        return batches
    from rich.console import Console
    from rich.progress import track

    label = f"Embedding {counted(sum(map(len, batches)), 'entry')}"
    return track(batches, label, console=Console(stderr=True), transient=True)
