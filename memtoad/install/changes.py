"""What happens to each file, and how that is listed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

Verb = Literal["created", "updated", "removed", "set"]
Changes = dict[str, Verb]


def verb_for(before: str | bytes | None, after: str | bytes | None) -> Verb:
    """Name the change between two different contents. None stands for no file."""
    if after is None:
        return "removed"
    if before is None:
        return "created"
    return "updated"


def change_lines(changes: Mapping[str, str]) -> list[str]:
    """Return a line for each file."""
    return [f"  {verb:8} {name}" for name, verb in changes.items()]
