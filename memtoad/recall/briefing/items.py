"""The lines that compete for a place in the briefing, and the account of what became of them."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.recall.briefing.room import line_cost

NEARBY = "about the current folder or a changed file"
FROM_BRANCH = "from this branch"
BY_DATE = "by date"


class Verdict(NamedTuple):
    """Why something is in the briefing or not. The fields are published as JSON."""

    kind: str
    name: str
    included: bool
    reason: str


class Item:
    """One line that the briefing may hold."""

    def __init__(self, kind: str, name: str, line: str, reason: str) -> None:
        self.kind = kind
        self.name = name
        self.line = line
        self.reason = reason
        self.included = False

    @property
    def cost(self) -> int:
        """The room that the line takes, with its line break."""
        return line_cost(self.line)

    def verdict(self) -> Verdict:
        """Say why the item is in or out."""
        reason = self.reason if self.included else f"{self.reason}; no room was left"
        return Verdict(self.kind, self.name, self.included, reason)
