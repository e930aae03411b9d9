"""Opening a store's files, read-only."""

import codecs
import json
from pathlib import Path
from typing import Any

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM, with_newline


def read_text(path: Path) -> str:
    """Return a file's text with plain newlines, from UTF-8 or the UTF-16 that Windows writes."""
    data = files.read_bytes(str(path)) or b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    return with_newline(files.decode(data, str(path)).removeprefix(BOM))


def read_json(path: Path) -> Any:
    """Return a file's JSON value, or None for a blank file."""
    text = read_text(path)
    try:
        return json.loads(text, strict=False) if text.strip() else None
    except json.JSONDecodeError as error:
        problem = f"{path}:{error.lineno}: this is not valid JSON ({error.msg})"
    except (RecursionError, ValueError):
        problem = f"{path} is nested too deeply or holds an endless number"
    raise MemtoadError("corrupt_store", f"{problem}. Repair the file and import again.")


def files_in(folder: Path | None, *suffixes: str) -> list[Path]:
    """Return a folder's visible files with one of these endings, by name."""
    paths = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    wanted = (path for path in paths if path.suffix.lower() in suffixes)
    return [path for path in wanted if path.is_file() and not path.name.startswith(".")]


def child(folder: Path, name: str) -> Path | None:
    """Return what a folder holds under a lower-case name, in any letter case."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return next((path for path in paths if path.name.lower() == name), None)


def nested_store(path: Path, kind: str) -> Path:
    """Step from a project's folder, or its `.claude`, down to the store in it."""
    return next((p for p in (path / ".claude" / kind, path / kind) if p.is_dir()), path)
