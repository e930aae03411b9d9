"""What one context has been told already."""

from __future__ import annotations

import os
import time

from memtoad import files
from memtoad.project import cache_home

_KEPT_SECONDS = 14 * 24 * 3600


class Shown:
    """One empty file per thing said, so that parallel hooks cannot both say it.

    A subagent has its own context, and so its own record.
    """

    def __init__(self, session: str, agent: str) -> None:
        names = (session or "unknown", agent)
        context = "".join(c for c in "_".join(names) if c.isalnum() or c in "-_")[:120]
        self._folder = os.path.join(cache_home(), "sessions", context)

    def __contains__(self, key: str) -> bool:
        return os.path.exists(self._path(key))

    def add_new(self, keys: list[str]) -> list[str]:
        """Record keys, and return those that were new. Without a cache, all of them are."""
        new = []
        for key in keys:
            try:
                if files.create(self._path(key)):
                    new.append(key)
            except OSError:
                new.append(key)
        return new

    def clear(self) -> None:
        """Forget this context, and those that nobody used for two weeks."""
        files.remove(self._folder)
        sessions = os.path.dirname(self._folder)
        try:
            used = {entry.path: entry.stat().st_mtime for entry in os.scandir(sessions)}
        except OSError:  # there is none yet, or another session is tidying too
            return
        for path in (path for path in used if used[path] < time.time() - _KEPT_SECONDS):
            files.remove(path)

    def _path(self, key: str) -> str:
        import zlib

        data = key.encode("utf-8", "replace")
        return os.path.join(self._folder, f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}")
