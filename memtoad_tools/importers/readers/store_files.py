"""Opening a store's files, read-only."""

import codecs
import json
import os
from pathlib import Path

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM, with_newline

_NO_MEMORY_IN = ("memory.md", "readme.md")  # an index or a readme alone makes no store


def read_text(path: Path) -> str:
    """Return a file's text with plain newlines, from UTF-8 or the UTF-16 that Windows writes."""
    data = files.read_bytes(str(path)) or b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    return with_newline(files.decode(data, str(path)).removeprefix(BOM))


def read_json(path: Path) -> object:
    """Return a file's JSON value, or None for a blank file."""
    text = read_text(path)
    if not text.strip():
        return None
    try:
        return json.loads(text, strict=False)  # models write raw line breaks into strings
    except json.JSONDecodeError as error:
        problem = f"{path}:{error.lineno}: this is not valid JSON ({error.msg})"
    except (RecursionError, ValueError):
        problem = f"{path} is nested too deeply or holds an endless number"
    raise MemtoadError("corrupt_store", f"{problem}. Repair the file and import again.")


def files_in(folder: Path | None, *suffixes: str) -> list[Path]:
    """Return a folder's visible files with one of these endings, by name."""
    visible = [path for path in _children(folder) if not path.name.startswith(".")]
    return [path for path in visible if path.suffix.lower() in suffixes and path.is_file()]


def markdown_below(folder: Path) -> list[Path]:
    """Return a folder's markdown files, and then those of its subfolders. No link is followed."""
    found = []
    for place, folders, _ in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", ".venv", "node_modules"})
        found += files_in(Path(place), ".md", ".mdc", ".markdown")
    return found


def child(folder: Path, *names: str) -> Path | None:
    """Return what a folder holds under one of some lower-case names, in any letter case."""
    return next((path for path in _children(folder) if path.name.lower() in names), None)


def holds_markdown(folder: Path) -> bool:
    """Say whether a folder has a markdown file that could be a record."""
    names = [path.name.lower() for path in _children(folder)]
    return any(name.endswith(".md") and name not in _NO_MEMORY_IN for name in names)


def nested_store(path: Path, place: str) -> Path:
    """Step from a project's folder, or its `.claude`, down to the store at its usual place."""
    folders = (path / place, path / Path(place).name)
    return next((folder for folder in folders if folder.is_dir()), path)


def _children(folder: Path | None) -> list[Path]:
    return sorted(folder.iterdir()) if folder and folder.is_dir() else []
