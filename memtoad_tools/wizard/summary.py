"""What a run did or would do, for programs and for people."""

import os
import shlex
from dataclasses import dataclass, field
from typing import Any

from memtoad.install import Changes, Verb, change_lines, hand_kept
from memtoad.project import ENGINE

_OWN_FOLDERS = (f"{ENGINE}/", ".claude/hooks/", ".claude/skills/")
_LISTED_ALONE = 4


@dataclass
class Summary:
    """The fields are the JSON form."""

    root: str
    first: bool
    dry_run: bool
    source: str
    commit: str | None
    answers: dict[str, Any]
    suggested: dict[str, Any]
    changes: Changes
    conflicts: list[str]
    notices: list[str]
    stores: list[dict[str, str]] = field(default_factory=list)
    next_step: str = ""

    def text(self) -> str:
        """Return the report."""
        mode = self.answers["gitignore_mode"]
        lines = [f"Memtoad {self._state()} in {self.root}, in {mode} mode."]
        if self.first and not self.dry_run:
            lines += _line_for_each_verb(self.changes)
        else:
            lines += _grouped_lines(self.changes)
        lines += [f"Note: {notice}" for notice in self.notices]
        lines += [_offer(kind, paths) for kind, paths in self.paths_by_kind().items()]
        lines += [
            f"Conflict: your edit and the update meet in {name}. Choose between the marked lines."
            for name in self.conflicts
        ]
        if self.dry_run:
            lines.append("This was a dry run: nothing was written.")
        elif self.changes and self.next_step:
            lines.append(f"Next: {self.next_step}")
        return "\n".join(lines)

    def paths_by_kind(self) -> dict[str, list[str]]:
        """Return the paths that one `import` of each kind takes, in the project's root."""
        paths: dict[str, list[str]] = {}
        for store in self.stores:
            path = store["path"]
            if store["kind"] == "markdown":  # there can be many, and all are in the project
                path = os.path.relpath(path, self.root)
            paths.setdefault(store["kind"], []).append(path)
        return paths

    def _state(self) -> str:
        if not self.changes:
            return "is up to date"
        done = "installed" if self.first else "updated"
        if self.dry_run:
            return f"would be {done}"
        return f"was {done}"


def _offer(kind: str, paths: list[str]) -> str:
    if kind == "markdown":
        return hand_kept.HandKept(paths, []).offer("memtoad import")
    return f"Found {kind} memory. Bring it over with `memtoad import {kind} {shlex.join(paths)}`."


def _line_for_each_verb(changes: Changes) -> list[str]:
    """Name new files by their top folder, so that the edits to the user's own stand out."""
    names: dict[Verb, set[str]] = {}
    for name, verb in changes.items():
        top, slash, _ = name.partition("/")
        is_in_work_tree = top not in ("", "..", ".git")
        short = top + slash if verb == "created" and is_in_work_tree else name
        names.setdefault(verb, set()).add(short)
    return change_lines({", ".join(sorted(names[verb])): verb for verb in names})


def _grouped_lines(changes: Changes) -> list[str]:
    """Count Memtoad's own files by folder, so that the user's files stand out."""
    groups: dict[tuple[str, Verb], list[str]] = {}
    for name, verb in changes.items():
        folder = next((folder for folder in _OWN_FOLDERS if name.startswith(folder)), name)
        groups.setdefault((folder, verb), []).append(name)
    lines = []
    for (folder, verb), names in groups.items():
        if len(names) > _LISTED_ALONE:
            names = [f"{folder} ({len(names)} files)"]
        lines += change_lines(dict.fromkeys(names, verb))
    return lines
