"""What each file in a memory folder is, judged by its name."""

import os
import re
import unicodedata
from typing import Literal

Role = Literal["index", "archive", "hub", "note", "conflict", "other"]

INDEX = "MEMORY.md"
ARCHIVE = "MEMORY-archive.md"
_GENERATED = ("memory-focus-hints.md",)  # claude-memory-tidy rewrites it on every run
# Syncthing, Dropbox, Nextcloud and their like, and the second index of iCloud or Google Drive.
_CONFLICT = re.compile(
    r"\.sync-conflict-|\([^()]*\bconflict(?:ed)?\b|[._-]conflict[._-]\d{8}"
    r"|^memory(?:-archive)? (?:\d+|\(\d+\))\.md$"
)


def key(name: str) -> str:
    """Return the form in which names compare on a file system that ignores case."""
    return unicodedata.normalize("NFC", name).casefold()


def stem(name: str) -> str:
    """Return a markdown file's name without its `.md`, which may be in any letter case."""
    return name[: -len(".md")]


def role(name: str) -> Role:
    """Say what the file at a relative path is."""
    folded = key(name)
    if _CONFLICT.search(folded):
        return "conflict"
    if not folded.endswith(".md") or folded.rpartition("/")[2].startswith("."):
        return "other"
    if folded == key(INDEX):
        return "index"
    # Only in capitals, since `memory-archive-policy.md` is a note.
    if folded == key(ARCHIVE) or re.fullmatch(r"MEMORY[-_](?i:archive)[^/]*", name):
        return "archive"
    if folded in _GENERATED or name.startswith("MEMORY."):  # such as MEMORY.backup.md
        return "other"
    return "hub" if re.fullmatch(r"hub-[^/]*", folded) else "note"


def list_files(folder: str) -> list[str]:
    """Return every file's relative path. Hidden folders belong to sync tools and editors."""
    names = []
    for parent, folders, found in os.walk(folder, onerror=_unless_missing):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in found:
            path = os.path.join(parent, name)
            if os.path.isfile(path):  # not a broken link or a pipe
                names.append(os.path.relpath(path, folder).replace(os.sep, "/"))
    return sorted(names)


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
