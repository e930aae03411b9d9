"""What a run did or would do, for programs and for people."""

import shlex
from dataclasses import dataclass, field
from typing import Any

from memtoad.project import ENGINE

_OWN_FOLDERS = (f"{ENGINE}/", ".claude/hooks/", ".claude/skills/")
_LISTED_ALONE = 4


@dataclass
class Outcome:
    """`changes` maps each file to `created`, `updated` or `removed`."""

    root: str
    first: bool
    dry_run: bool
    source: str
    commit: str | None
    answers: dict[str, Any]
    suggested: dict[str, Any]
    changes: dict[str, str]
    conflicts: list[str]
    notices: list[str]
    stores: list[dict[str, str]] = field(default_factory=list)
    next_step: str = ""

    def hear(self, printed: str) -> None:
        """Take over the installer's notes and its advice."""
        for line in printed.splitlines():
            label, _, text = line.partition(": ")
            if label == "Note":
                self.notices.append(text)
            elif label == "Next":
                self.next_step = text

    def text(self) -> str:
        """Return the report."""
        done = "installed" if self.first else "updated"
        state = f"would be {done}" if self.dry_run else f"was {done}"
        state = state if self.changes else "is up to date"
        lines = [f"Memtoad {state} in {self.root}, in {self.answers['gitignore_mode']} mode."]
        lines += [f"  {verb:8} {name}" for name, verb in _grouped(self.changes)]
        lines += [f"Note: {notice}" for notice in self.notices]
        lines += [
            f"Found {store['kind']} memory. Bring it over with "
            f"`memtoad import {store['kind']} {shlex.quote(store['path'])}`."
            for store in self.stores
        ]
        lines += [
            f"Conflict: your edit and the update meet in {name}. Choose between the marked lines."
            for name in self.conflicts
        ]
        if self.dry_run:
            lines.append("This was a dry run: nothing was written.")
        elif self.changes and self.next_step:
            lines.append(f"Next: {self.next_step}")
        return "\n".join(lines)


def _grouped(changes: dict[str, str]) -> list[tuple[str, str]]:
    """Count Memtoad's own files by folder, so that the user's files stand out."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, verb in changes.items():
        folder = next((folder for folder in _OWN_FOLDERS if name.startswith(folder)), name)
        groups.setdefault((folder, verb), []).append(name)
    return [
        (name, verb)
        for (folder, verb), names in groups.items()
        for name in (names if len(names) <= _LISTED_ALONE else [f"{folder} ({len(names)} files)"])
    ]
