"""How `doctor` and `uninstall` list the files that they change."""

from __future__ import annotations


def change_lines(changes: dict[str, str]) -> list[str]:
    return [f"  {verb:8} {name}" for name, verb in changes.items()]
