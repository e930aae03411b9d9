"""How much a briefing may hold, the lines that compete for that room, and what became of them."""

from __future__ import annotations

import math
from typing import NamedTuple

DEFAULT_BUDGET = 2000  # tokens
CHARACTERS_PER_TOKEN = 4  # the usual estimate for English
HOST_CAP = 9800  # UTF-16 units. Past 10,000 the model gets only a preview.
_LEAST_HEAD = 4800  # for all that is not a list of names, in a briefing that has many
PAGE = 9200  # of names, which leaves a hook room for a title and for a name that is not cut
_SHORTEST_CUT = 100  # anything shorter says nothing
_CUT_MARK = "… (cut)"

NEARBY = "about the current folder or a changed file"
FROM_BRANCH = "from this branch"
BY_DATE = "by date"


class Room:
    """The space that is still free."""

    def __init__(self, left: int) -> None:
        self.left = left

    def take(self, cost: int) -> bool:
        """Use up some space if there is enough, and say whether there was."""
        if cost > self.left:
            return False
        self.left -= cost
        return True


def size(text: str) -> int:
    """Measure text as the host does, in UTF-16 units."""
    if text.isascii():  # hundreds of names are measured, and this needs no copy
        return len(text)
    return len(text.encode("utf-16-le", "replace")) // 2


def line_cost(*lines: str) -> int:
    """Return the room that lines take, with their line breaks."""
    return sum(size(line) + 1 for line in lines)


def parts_for(limit: int) -> int:
    """Return how many of Claude Code's hooks a briefing of up to `limit` takes."""
    if limit <= HOST_CAP:
        return 1
    return 1 + math.ceil(names_room(limit) / PAGE)


def names_room(limit: int) -> int:
    """Return how much of a briefing's limit its names may take."""
    return limit - min(_LEAST_HEAD, limit // 3)


def room_for(budget: int) -> int:
    """Return the `size` that a budget of tokens allows."""
    return min(CHARACTERS_PER_TOKEN * budget, HOST_CAP)


def clipped(text: str, limit: float) -> str:
    """Put text on one line of a limited `size`, and mark a cut."""
    line = " ".join(text.split())
    length = max(_SHORTEST_CUT, int(limit))
    if size(line) <= length:
        return line
    units = line.encode("utf-16-le", "replace")[: 2 * (length - len(_CUT_MARK))]
    return units.decode("utf-16-le", "ignore").rstrip() + _CUT_MARK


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
