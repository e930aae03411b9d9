"""Where other tools usually keep their memory."""

from __future__ import annotations

import os
from contextlib import suppress

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM
from memtoad_tools.native.folder import memory_folder

KINDS = ("momento", "cmemory", "amnesia", "native", "adr")
_ADR_FOLDERS = [
    os.path.join(parent, name)
    for parent in ("docs", "doc", "docs/architecture", "doc/architecture", "architecture", "")
    for name in ("adr", "adrs", "ADR", "decisions", "architecture-decisions")
]


def stores_seen(root: str) -> list[tuple[str, str]]:
    """Return the kind and path of each store in its usual place for the project at `root`."""
    seen = []
    for kind in KINDS:
        with suppress(MemtoadError, OSError, ValueError):
            path = usual_place(kind, root)
            if _holds_something(kind, path):
                seen.append((kind, path))
    return seen


def usual_place(kind: str, root: str) -> str:
    """Return where a store of this kind is, or would be."""
    if kind == "momento":
        return os.path.expanduser(os.environ.get("MOMENTO_DB") or "~/.momento/knowledge.db")
    if kind == "native":
        return memory_folder(root)
    if kind == "adr":
        return adr_folder(root) or os.path.join(root, _ADR_FOLDERS[0])
    return os.path.join(root, ".claude", kind)


def adr_folder(root: str) -> str | None:
    """Return a project's folder of ADRs. adr-tools records an unusual one in `.adr-dir`."""
    stated = (files.read_text(os.path.join(root, ".adr-dir")) or "").lstrip(BOM).strip()
    names = [stated, *_ADR_FOLDERS] if stated else _ADR_FOLDERS
    folders = (os.path.normpath(os.path.join(root, name)) for name in names)
    return next((folder for folder in folders if _holds_something("adr", folder)), None)


def _holds_something(kind: str, path: str) -> bool:
    if kind == "momento":
        return os.path.isfile(path)
    names = {name.lower() for name in os.listdir(path)} if os.path.isdir(path) else set()
    if kind == "cmemory":
        return bool(names & {"lessons.json", "profile.json"})
    if kind == "amnesia":
        return bool(names & {"memory", "sessions"})
    return any(name.endswith(".md") for name in names - {"memory.md", "readme.md"})
