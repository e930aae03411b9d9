"""Which build of the engine is running, and the clearing away of what other builds left."""

from __future__ import annotations

import contextlib
import os
import time
import zlib
from functools import lru_cache

from memtoad import files

FOLDER = os.path.dirname(os.path.abspath(__file__))
# The launcher sets this. The plugin and the installed command run from source, and have none.
archive_hash = ""

_KEY_LENGTH = 16
_KEPT = 5  # several projects, the plugin and the installed command may each have their own
_UNUSED_SECONDS = 30 * 24 * 3600


@lru_cache(maxsize=1)
def key() -> str:
    """Name this build. The version cannot, because a project may be installed from any commit."""
    if archive_hash:
        return archive_hash[:_KEY_LENGTH]
    stamps = [(file.path, file.stat().st_mtime_ns) for file in sources(FOLDER)]
    return f"source-{zlib.crc32(repr(sorted(stamps)).encode()):08x}"


def sources(folder: str) -> list[os.DirEntry[str]]:
    """Return the files that an engine is made of. A hidden one is an editor's."""
    found = []
    for entry in os.scandir(folder):
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        found += sources(entry.path) if entry.is_dir() else [entry]
    return found


def resource(name: str) -> bytes:
    """Return a file of the engine. Its loader can read it from inside the archive too."""
    data: bytes = __spec__.loader.get_data(os.path.join(FOLDER, *name.split("/")))  # type: ignore[union-attr]
    return data


def prune_beside(folder: str) -> None:
    """Mark one build's folder as used, and delete those beside it that are long out of use."""
    with contextlib.suppress(OSError):  # the cache may be read-only, or being pruned by another
        os.utime(folder)
        builds = sorted(os.scandir(os.path.dirname(folder)), key=_last_use, reverse=True)
        for rank, other in enumerate(builds):
            if rank >= _KEPT or time.time() - _last_use(other) > _UNUSED_SECONDS:
                files.remove(other.path)


def _last_use(entry: os.DirEntry[str]) -> float:
    return entry.stat().st_mtime
