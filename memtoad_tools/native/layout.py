"""What each file in a memory folder is, judged by its name."""

import os
import re
import unicodedata

INDEX = "MEMORY.md"
ARCHIVE = "MEMORY-archive.md"
# Syncthing, Dropbox, Nextcloud and their like, and the second index of iCloud or Google Drive.
_CONFLICT = re.compile(
    r"\.sync-conflict-|conflicted[ _-]copy|\((?:case )?conflict\b|[._-]conflict[._-]\d{8}"
    r"|^memory(?:-archive)? (?:\d+|\(\d+\))\.md$"
)


def key(name: str) -> str:
    """Return the form in which names compare on a file system that ignores case."""
    return unicodedata.normalize("NFC", name).casefold()


def role(name: str) -> str:
    """Return `index`, `archive`, `hub`, `note`, `conflict` or `other` for a relative path."""
    name = key(name)
    if _CONFLICT.search(name):
        return "conflict"
    if not name.endswith(".md") or name.rpartition("/")[2].startswith("."):
        return "other"
    if name == key(INDEX):
        return "index"
    if re.fullmatch(r"memory[-_]archive[^/]*", name):
        return "archive"
    return "hub" if re.fullmatch(r"hub-[^/]*", name) else "note"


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
