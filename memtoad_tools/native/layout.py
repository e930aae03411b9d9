"""What each file in a memory folder is, judged by its name."""

import os
import re
import unicodedata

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


def role(name: str) -> str:
    """Return `index`, `archive`, `hub`, `note`, `conflict` or `other` for a relative path."""
    folded = key(name)
    if _CONFLICT.search(folded):
        return "conflict"
    if not folded.endswith(".md") or folded.rpartition("/")[2].startswith("."):
        return "other"
    if folded == key(INDEX):
        return "index"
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
        inside = os.path.relpath(parent, folder).replace(os.sep, "/")
        names += [
            name if inside == "." else f"{inside}/{name}"
            for name in found
            if os.path.isfile(os.path.join(parent, name))
        ]
    return sorted(names)


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
