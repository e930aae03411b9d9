"""Changes to the user's files: all planned first, then written together, and reversible.

A ledger in the clone holds a digest of each file as Memtoad wrote it, and the original wherever
taking our part out would not give that back.
"""

from __future__ import annotations

import hashlib
import os
from typing import Any

from memtoad import files, symlinks
from memtoad.install.block import markers
from memtoad.install.changes import Changes, verb_for
from memtoad.install.shared_files.our_part import without_ours
from memtoad.project import Project

_LEDGER = "originals.json"


class Edits:
    """Pending edits, which read like the files themselves. None stands for no file."""

    def __init__(self, project: Project, ledger: dict[str, dict[str, Any]]) -> None:
        self._project = project
        self._ledger = ledger
        self._before: dict[str, str | None] = {}
        self._after: dict[str, str | None] = {}
        self._name_by_real_path: dict[str, str] = {}

    def edited_before(self) -> list[str]:
        """Return the files that Memtoad has written in this clone."""
        # The first release listed the clone's exclude file, which `exclude` looks after.
        return [name for name in self._ledger if not name.endswith("info/exclude")]

    def left_lines_in(self, name: str) -> bool:
        """Say whether Memtoad put its part into a file in this clone, and never took it out."""
        return name in self._ledger and not self._ledger[name].get("taken_out")

    def was_edited_since(self, name: str) -> bool:
        """Say whether a file that Memtoad wrote in this clone has other changes."""
        return name in self._ledger and not self._is_as_written(name, self._before.get(name) or "")

    def is_planned(self, name: str) -> bool:
        """Say whether this file, under any of its names, has been dealt with."""
        return self._name_by_real_path.get(self._real_path(name)) in self._after

    def planned(self) -> list[str]:
        """Return the files that have been dealt with and stay, changed or not."""
        return [name for name, text in self._after.items() if text is not None]

    def is_link(self, name: str) -> bool:
        """Say whether a name is a link, even one that git checked out as text."""
        path = self._project.path(name)
        return os.path.islink(path) or self._path(name) != path

    def read(self, name: str) -> str:
        """Return a file as the edits so far leave it. A missing one is empty."""
        return self._current(name) or ""

    def put(self, name: str, text: str | None) -> None:
        """Plan a file's new text."""
        self._current(name)  # to remember what it replaces
        self._after[self._first_name(name)] = text

    def restore(self, name: str, *, keep_file: bool = False) -> None:
        """Take Memtoad's part out of a file."""
        text = self._current(name)
        if text is None:
            return
        name = self._first_name(name)
        original = self._original(name, text)
        if original is None and (keep_file or self.is_link(name)):
            original = "{}\n" if name.endswith(".json") else ""
        self.put(name, original)

    def changes(self) -> Changes:
        """Say what happens to each file that differs."""
        changes = {}
        for name, after in self._after.items():
            if after != self._before[name]:
                changes[name] = verb_for(self._before[name], after)
        return changes

    def require_writable(self) -> None:
        """Refuse now what could not be written."""
        for name in self.changes():
            files.require_writable(self._path(name))

    def write(self) -> None:
        """Write every edit, or none."""
        names = list(self.changes())
        if not names:
            return
        first_install = not any(markers.END in (text or "") for text in self._before.values())
        for name in names:
            if name not in self._project.diary:  # the diary is never taken out again
                self._ledger[name] = self._record(name, first_install)
        files.write_all({self._path(name): self._after[name] for name in names}, writer="install")
        files.write_state(self._project.clone_path(_LEDGER), self._ledger)
        for name in names:
            is_in_our_folder = name.startswith(".") or name.endswith("/.npmignore")
            # An empty `.codex` would pass for a sign that the project uses that host, and
            # the folder that a diary has left for one of its packages.
            if self._after[name] is None and is_in_our_folder:
                folder = os.path.dirname(self._project.path(name))
                files.remove_empty_folders(folder, self._project.root)

    def _record(self, name: str, first_install: bool) -> dict[str, Any]:
        original = self._before[name]
        # On a first install even an older Memtoad's lines are part of the original.
        if original is not None and not first_install:
            original = self._original(name, original)
        after = self._after[name]
        record: dict[str, Any] = {"written": _digest(after or "")}
        if after is None or without_ours(name, after) == after:
            record["taken_out"] = True
        if after is not None and without_ours(name, after) != original:
            record["original"] = original
        return record

    def _original(self, name: str, text: str) -> str | None:
        if self._is_as_written(name, text) and "original" in self._ledger[name]:
            original = self._ledger[name]["original"]
            if original is None or isinstance(original, str):
                return original
        return without_ours(name, text)

    def _is_as_written(self, name: str, text: str) -> bool:
        return self._ledger.get(name, {}).get("written") == _digest(text)

    def _current(self, name: str) -> str | None:
        name = self._first_name(name)
        if name not in self._before:
            symlinks.require_followable(self._project, self._path(name))
            self._before[name] = files.read_text(self._path(name))
        return self._after.get(name, self._before[name])

    def _first_name(self, name: str) -> str:
        """Two names for one file, such as a CLAUDE.md linked to AGENTS.md, share their edits."""
        return self._name_by_real_path.setdefault(self._real_path(name), name)

    def _path(self, name: str) -> str:
        if name in self._project.ignored_diary_files:
            return self._project.diary_path(name)
        return symlinks.through_text_links(self._project, self._project.path(name))

    def _real_path(self, name: str) -> str:
        return os.path.realpath(self._path(name))


def start_edits(project: Project) -> Edits:
    """Return no edits yet, with this clone's ledger."""
    stored = files.read_state(project.clone_path(_LEDGER))
    ledger = {name: record for name, record in stored.items() if isinstance(record, dict)}
    return Edits(project, ledger)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
