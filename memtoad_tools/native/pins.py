"""Pinned notes, whose pointers have to stay in the loaded part of the index."""

import os

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.text.lines import BOM, split_lines
from memtoad_tools.native.memory import Memory

PIN_FILE = "memory_pins.txt"


def read_pins(path: str | None) -> list[str]:
    """Return the names in a pin list. Only the default list may be missing."""
    text = files.read_text(path or os.path.join(claude_folders.config_folder(), PIN_FILE))
    if text is None and path:
        raise MemtoadError("no_pins", f"{path} does not exist. Give --pins a list of note names.")
    lines = (line.strip() for line in split_lines((text or "").removeprefix(BOM)))
    return [line.removeprefix("- ") for line in lines if line and not line.startswith("#")]


def pinned(memory: Memory, pins: list[str]) -> set[str]:
    """Return a folder's pinned files. One list serves every project, so absent ones don't count."""
    marked = set()
    for name, note in memory.notes.items():
        for field, value in note.fields.items():
            if field.lower() == "pinned" and str(value).lower() in ("true", "yes"):
                marked.add(name)
    return marked | set(filter(None, map(memory.find, pins)))
