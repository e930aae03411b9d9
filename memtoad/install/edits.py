"""Changes to the user's files: all planned first, then written together, and reversible."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable

from memtoad import files
from memtoad.install import block, git_rules, registration
from memtoad.project import Project

_LEDGER = "originals.json"


def without_ours(name: str, text: str) -> str | None:
    """Return a shared file without Memtoad's part, or None when nothing else is in it."""
    if name.endswith(".md"):
        rest = block.without_block(block.without_rules_section(text), name)
    elif name.endswith(".mcp.json"):
        rest = registration.with_server(text, False, name) if '"memtoad"' in text else text
    elif name.endswith(".json"):
        rest = registration.with_hooks(text, {}, name) if "memtoad_" in text else text
    else:
        rest = git_rules.without_rules(text)
    return None if rest != text and rest.strip() in ("", "{}") else rest


class Edits:
    """Pending edits. A ledger keeps each original that removing our part would not give back."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._ledger = files.read_state(project.clone_path(_LEDGER))
        self._before: dict[str, str | None] = {}
        self._after: dict[str, str | None] = {}
        self._names: dict[str, str] = {}

    def known_names(self) -> list[str]:
        """Return the files that were edited in this clone."""
        return list(self._ledger)

    def was_edited_since(self, name: str) -> bool:
        """Say whether a file that Memtoad wrote in this clone has other changes."""
        record, text = self._ledger.get(name), self._before.get(name)
        return isinstance(record, dict) and record.get("written") != _digest(text or "")

    def is_planned(self, name: str) -> bool:
        """Say whether this file, under any of its names, has been dealt with."""
        return self._names.get(os.path.realpath(self._project.path(name))) in self._after

    def read(self, name: str) -> str | None:
        """Return a file as the edits so far leave it."""
        name = self._first_name(name)
        if name not in self._before:
            self._before[name] = files.read_text(self._project.path(name))
        return self._after.get(name, self._before[name])

    def change(self, name: str, edit: Callable[[str], str]) -> None:
        """Edit a file, which may not exist yet."""
        self._after[self._first_name(name)] = edit(self.read(name) or "")

    def restore(self, name: str, *, keep_file: bool = False) -> None:
        """Take Memtoad's part out of a file."""
        text = self.read(name)
        if text is None:
            return
        name = self._first_name(name)
        original = self._original(name, text)
        if original is None and (keep_file or os.path.islink(self._project.path(name))):
            original = "{}\n" if name.endswith(".json") else ""
        self._after[name] = original

    def changed(self) -> dict[str, str]:
        """Map each file that differs to `created`, `updated` or `removed`."""
        return {
            name: "removed" if text is None else "updated" if name in self._existing else "created"
            for name, text in self._after.items()
            if text != self._before[name]
        }

    @property
    def _existing(self) -> set[str]:
        return {name for name, text in self._before.items() if text is not None}

    def check(self) -> None:
        """Refuse now what could not be written."""
        for name in self.changed():
            files.require_writable(self._project.path(name))

    def write(self) -> None:
        """Write every edit, or none."""
        names = list(self.changed())
        if not names:
            return
        # On a first install even an older Memtoad's lines are part of the original.
        first = not any(block.END in (text or "") for text in self._before.values())
        for name in (name for name in names if not name.startswith("diary/")):
            before, after = self._before[name], self._after[name]
            original = before if first or before is None else self._original(name, before)
            self._ledger[name] = {"written": _digest(after or "")}
            if after is not None and without_ours(name, after) != original:
                self._ledger[name]["original"] = original
        files.write_all({self._project.path(name): self._after[name] for name in names})
        files.write_state(self._project.clone_path(_LEDGER), self._ledger)

    def _original(self, name: str, text: str) -> str | None:
        record = self._ledger.get(name)
        if isinstance(record, dict) and record.get("written") == _digest(text):
            original = record.get("original", False)
            if original is None or isinstance(original, str):
                return original
        return without_ours(name, text)

    def _first_name(self, name: str) -> str:
        """Two names for one file, such as a CLAUDE.md linked to AGENTS.md, share their edits."""
        return self._names.setdefault(os.path.realpath(self._project.path(name)), name)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
