"""Context that waits for a later hook, because the host would drop it at this one."""

from __future__ import annotations

import contextlib
import os
import zlib

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import cache_home


def hold(session: str, text: str) -> None:
    """Keep a text, in a file of its own since hooks run in parallel. Without a cache it is lost."""
    if not text:
        return
    with contextlib.suppress(MemtoadError, OSError):
        files.write_all({os.path.join(_folder(session), _name(text)): text}, durable=False)


def release(session: str) -> str:
    """Return all that was held for a session, and forget it."""
    folder = _folder(session)
    texts = []
    with contextlib.suppress(MemtoadError, OSError):  # most sessions have no such folder
        for name in sorted(os.listdir(folder)):
            if not name.isalnum():  # another hook is still writing it
                continue
            path = os.path.join(folder, name)
            texts.append(files.read_text(path))
            files.remove(path)
    return "\n\n".join(filter(None, texts))


def _folder(session: str) -> str:
    # Whatever lies in `sessions` is removed after two weeks without use.
    return os.path.join(cache_home(), "sessions", f"held-{_name(session)}")


def _name(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
