"""What is known of one context of an agent, such as what it has been told already."""

from __future__ import annotations

import contextlib
import os
import time
import zlib
from functools import cached_property

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import cache_home

_KEPT_SECONDS = 14 * 24 * 3600  # a session that is resumed later merely hears things again
_NAME_LENGTH = 120  # well within what any file system allows
_NAMED = "named"
_MARK_BYTES = 8  # no two hooks draw the same


class SessionFacts:
    """One empty file per thing said, so that parallel hooks cannot both say it.

    A subagent has its own context, and so its own record.
    """

    def __init__(self, session: str, agent: str) -> None:
        self._session = session
        self._agent = agent

    @cached_property
    def _folder(self) -> str:
        name = f"{self._session or 'unknown'}_{self._agent}"
        safe = "".join(letter for letter in name if letter.isalnum() or letter in "-_")
        return os.path.join(cache_home(), "sessions", safe[:_NAME_LENGTH])

    def __contains__(self, key: str) -> bool:
        return os.path.exists(self._path(key))

    def add_new(self, keys: list[str]) -> list[str]:
        """Record keys, and return those that were new. Without a cache, all of them are."""
        new = []
        for key in keys:
            try:
                files.make_folder(self._folder, private=True)
                if files.create(self._path(key)):
                    new.append(key)
            except OSError:
                new.append(key)
        return new

    def forget(self, keys: list[str]) -> None:
        """Let these be said again."""
        for key in keys:
            files.remove(self._path(key))

    def unnamed(self, slugs: list[str]) -> list[str]:
        """Return the slugs that are neither keys, nor were given to `add_names`."""
        try:
            present = set(os.listdir(self._folder))
        except OSError:
            return slugs
        named = set((self.kept(_NAMED) or "").split("\n"))
        return [slug for slug in slugs if slug not in named and _file_name(slug) not in present]

    def add_names(self, slugs: list[str]) -> list[str]:
        """Record slugs as named, and return those that no other hook recorded first.

        They share one file, since there may be thousands. Each hook appends its own under a mark,
        and then reads what stands above that mark.
        """
        if not slugs:
            return []
        mark = os.urandom(_MARK_BYTES).hex()
        with contextlib.suppress(OSError):
            files.make_folder(self._folder, private=True)
            files.append(os.path.join(self._folder, _NAMED), "\n".join([mark, *slugs, ""]).encode())
        earlier = set((self.kept(_NAMED) or "").partition(mark)[0].split("\n"))
        return [slug for slug in slugs if slug not in earlier]

    def kept(self, subject: str) -> str | None:
        """Return the text that `keep` was given, if any."""
        try:
            return files.read_text(os.path.join(self._folder, subject))
        except (MemtoadError, OSError):
            return None

    def keep(self, subject: str, text: str) -> None:
        """Store a text. Without a cache, the context merely hears things again."""
        with contextlib.suppress(MemtoadError, OSError):
            files.make_folder(self._folder, private=True)  # a text may come from the diary
            files.write_all({os.path.join(self._folder, subject): text}, durable=False)

    def take_texts(self) -> list[str]:
        """Return and forget the texts that were kept under subjects of letters and digits."""
        texts = []
        with contextlib.suppress(OSError):  # most sessions have none
            # Any other name is that of a text which a parallel hook is still writing.
            for subject in filter(str.isalnum, sorted(os.listdir(self._folder))):
                texts.append(self.kept(subject) or "")
                files.remove(os.path.join(self._folder, subject))
        return list(filter(None, texts))

    def clear(self) -> None:
        """Forget this context, and those that nobody used for two weeks."""
        # File by file, because removing a folder loads `shutil`, at a third of a Python start.
        with contextlib.suppress(OSError):  # a new session has no folder
            for name in os.listdir(self._folder):
                files.remove(os.path.join(self._folder, name))
        sessions = os.path.dirname(self._folder)
        try:
            used = {entry.path: entry.stat().st_mtime for entry in os.scandir(sessions)}
        except OSError:  # there is none yet, or another session is tidying too
            return
        for path, last_used in used.items():
            if time.time() - last_used > _KEPT_SECONDS:
                files.remove(path)

    def _path(self, key: str) -> str:
        return os.path.join(self._folder, _file_name(key))


def _file_name(key: str) -> str:
    # Two checksums make a collision unlikely enough, and `hashlib` is slow to import.
    data = key.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
