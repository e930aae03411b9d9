"""Finding the memory that a project already keeps by hand. It goes by names, and opens no file."""

from __future__ import annotations

import os
import re
import shlex

_LOG_FOLDERS = ("", "docs", "doc", "tasks", ".claude")
_LOG_NAME = re.compile(
    r"(?:(?:architectur(?:e|al)|design|tech(?:nical)?|key|project)[-_ ]?)?"
    r"(?:decisions|decision[-_ ]?log|lessons(?:[-_ ]?learn(?:ed|t))?|learnings|gotchas|pitfalls"
    r"|mistakes)\.md",
    re.I,
)
_MEMORY_FOLDERS = (
    ".jules",
    "memory-bank",
    "memory_bank",
    "cline_docs",
    "docs/solutions",
    ".claude/rules",
    ".cursor/rules",
)


def find(root: str) -> list[str]:
    """Return the logs and then the folders, as paths from the project's root."""
    found = []
    for place in _LOG_FOLDERS:
        for folder in _spellings(root, place):
            for name in _names_in(os.path.join(root, folder)):
                if _LOG_NAME.fullmatch(name) and _has_text(os.path.join(root, folder, name)):
                    found.append(folder + name)
    for place in _MEMORY_FOLDERS:
        for folder in _spellings(root, place):
            if _holds_markdown(os.path.join(root, folder)):
                found.append(folder)
    return found


def offer(paths: list[str]) -> str:
    """Name what was found, and the command that imports it."""
    return (
        f"Found memory kept by hand: {', '.join(paths)}. "
        f"Bring it over with `memtoad import markdown {shlex.join(paths)}`."
    )


def _spellings(root: str, place: str) -> list[str]:
    """Return the paths that spell `place` in any letter case. `.jules/` and `.Jules/` coexist."""
    folders = [""]
    for part in filter(None, place.split("/")):
        deeper = []
        for folder in folders:
            names = _names_in(os.path.join(root, folder))
            deeper += [f"{folder}{name}/" for name in names if name.lower() == part]
        folders = deeper
    return folders


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:  # this only feeds a hint, which is no reason to stop an install
        return []


def _has_text(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _holds_markdown(folder: str) -> bool:
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.lower().endswith((".md", ".mdc")) and _has_text(os.path.join(parent, name)):
                return True
    return False
