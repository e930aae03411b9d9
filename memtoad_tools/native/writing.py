"""The one way in which a memory folder changes: locked, backed up, and with nothing deleted."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.project import cache_home
from memtoad.text import markdown
from memtoad.text.diff import unified
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.memory import Memory


@dataclass
class MemoryChange:
    """New texts by file name, with what to tell programs (`data`) and people (`lines`)."""

    texts: dict[str, str]
    data: dict[str, object]
    lines: list[str]


@dataclass(frozen=True)
class AppliedChange:
    """What a plan changed, or in a dry run would change. `cut_off` is said of the new index."""

    plan: MemoryChange
    cut_off: bool
    changed: list[str]
    diff: str
    backup: str | None


Planner = Callable[[Memory], MemoryChange]


def apply(
    folder: str, planner: Planner, *, dry_run: bool, may_be_empty: bool = False
) -> AppliedChange:
    """Read a folder, plan a change to it, and carry that out."""
    lock = files.locked(f"{cache_home()}/native/{_label(folder)}.lock")
    with nullcontext() if dry_run else lock:  # a dry run writes nothing, not even a lock
        return _apply(Memory.read(folder, may_be_empty=may_be_empty), planner, dry_run=dry_run)


def _apply(memory: Memory, planner: Planner, *, dry_run: bool) -> AppliedChange:
    _require_merged(memory)
    plan = planner(memory)
    cut_off = memory.after(plan.texts).load.cut is not None
    # The index goes last, so that a kill never leaves it pointing at a hub not yet written.
    names = sorted(plan.texts, key=lambda name: (name == INDEX, name in memory.listings, name))
    old = {name: _current(memory, name) for name in names}
    changed = [name for name in names if old[name] != plan.texts[name]]
    diff = ""
    backup = None
    if dry_run:
        diff = "".join(unified(name, old[name] or "", plan.texts[name]) for name in changed)
    elif changed:
        paths = {os.path.join(memory.folder, name): plan.texts[name] for name in changed}
        for path in paths:
            files.require_writable(path)
        backup = _back_up(memory.folder, {name: old[name] for name in changed})
        files.remove_spares(memory.folder)
        files.write_all(paths)
    return AppliedChange(plan, cut_off, changed, diff, backup)


def _require_merged(memory: Memory) -> None:
    """Refuse to move lines between the two sides of an unfinished merge."""
    for name, text in memory.listings.items():
        if lines := markdown.conflict_lines(text):
            raise MemtoadError(
                "conflict",
                f"{memory.folder}/{name}:{lines[0]}: a merge conflict. Resolve it and try again.",
            )


def _current(memory: Memory, name: str) -> str | None:
    """Claude Code knows nothing of our lock, so look for a write since the folder was read."""
    text = files.read_text(os.path.join(memory.folder, name))
    if layout.role(name) != "note" and text != memory.listings.get(name):
        raise MemtoadError(
            "changed", f"{memory.folder}/{name} changed while it was being read. Try again."
        )
    return text


def _label(folder: str) -> str:
    """Name a folder by the end of its path, for people, and by a hash, to tell it from others."""
    real = os.path.realpath(folder)
    digest = hashlib.sha256(os.fsencode(real)).hexdigest()[:8]
    return f"{claude_folders.project_slug(real)[-60:].strip('-')}-{digest}"


def _back_up(folder: str, texts: dict[str, str | None]) -> str | None:
    """Copy the old files to the state folder: a cache may be wiped, and memory may be synced."""
    existing = {name: text for name, text in texts.items() if text is not None}
    if not existing:
        return None
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    home = os.path.realpath(os.path.join(state, "memtoad", "backups", _label(folder)))
    if home.startswith(os.path.join(os.path.realpath(folder), "")):
        raise MemtoadError(
            "backup_inside",
            f"Backups would land inside {folder}. Set XDG_STATE_HOME to a folder outside it.",
        )
    files.make_folder(home, private=True)
    backup = tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=home)
    files.write_all({os.path.join(backup, name): text for name, text in existing.items()})
    return backup
