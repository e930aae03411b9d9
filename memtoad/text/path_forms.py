"""The ways in which one path can be spelled: its letter case, its Unicode form and its drive."""

from __future__ import annotations

import os
import re
import sys
import unicodedata

# macOS and WSL have both kinds of file system, so this is asked of the one that the program was
# started from: that of a project's launcher, and not of the cache.
_folder, _program = os.path.split(getattr(sys.modules["__main__"], "__file__", __file__))
IGNORES_CASE = os.path.exists(os.path.join(_folder, _program.swapcase()))
# Joined to a folder, `/c/code` has already become `C:/c/code`.
_GIT_BASH_DRIVE = r"(?:[A-Za-z]:)?[/\\]([A-Za-z])(?:[/\\]|$)"


def composed(path: str) -> str:
    """Spell `é` as one character, where macOS may give two."""
    return unicodedata.normalize("NFC", path)


def comparable(path: str) -> str:
    """Return a form that is equal for two spellings of one path, or of one pattern."""
    if IGNORES_CASE:
        return composed(path).lower()
    return composed(path)


def native(path: str) -> str:
    """On Windows, turn Git Bash's `/c/code` into `C:/code`, unless there is a folder `/c`."""
    if os.name != "nt":
        return path
    found = re.match(_GIT_BASH_DRIVE, path)
    if not found or os.path.isdir(found[0]):
        return path
    drive = f"{found[1].upper()}:\\"
    if not os.path.isdir(drive):
        return path
    return os.path.normpath(drive + path[found.end() :])
