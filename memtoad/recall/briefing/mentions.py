"""The part of the briefing that gives the entries: each in full, as a statement or by name."""

from __future__ import annotations

from typing import Literal

from memtoad.diary.model import KINDS, Entry, Kind
from memtoad.recall import in_turns
from memtoad.recall.briefing.room import (
    BY_DATE,
    FROM_BRANCH,
    HOST_CAP,
    NEARBY,
    Room,
    Verdict,
    line_cost,
    size,
)
from memtoad.recall.briefing.surroundings import Surroundings
from memtoad.recall.excerpts import flowed, stale_line
from memtoad.recall.index import Index
from memtoad.recall.index.schema import Name

Depth = Literal["no room was left", "by name", "as a statement", "in full"]

PINNED = "pinned"
SURE_PINS = 0.25  # pinned entries that need no more of the room are always in full
_CANDIDATES = 600  # about as many short names as the largest briefing holds
_MISSES = 10  # after so many texts that did not fit, loading more entries only costs time
_SEPARATOR = ", "
_BY_NAME = "By name: "
_PINNED_TITLE = "\n## Pinned"
_PINNED_CUT = "Not all pinned entries fit in full. Open the others now."
_TITLES: dict[Kind, str] = {"decision": "\n## Decisions", "lesson": "\n## Lessons"}


class Mention:
    """An active entry, and how much the briefing says of it."""

    def __init__(self, name: Name, reason: str) -> None:
        self.name = name
        self.reason = reason
        self.depth: Depth = "no room was left"
        self.text = name.label
        self.cost = _name_cost(name)

    @property
    def included(self) -> bool:
        """Whether the briefing at least names the entry."""
        return self.depth != "no room was left"

    def reword(self, depth: Depth, text: str, room: Room) -> None:
        """Change what is said, even if that overdraws the room."""
        cost = _name_cost(self.name) if depth == "by name" else line_cost(text)
        room.left -= cost - self.cost
        self.depth = depth
        self.text = text
        self.cost = cost

    def verdict(self) -> Verdict:
        """Say why the entry is in or out."""
        reason = f"{self.reason}; {self.depth}"
        return Verdict(self.name.kind, self.name.slug, self.included, reason)


def _name_cost(name: Name) -> int:
    return size(name.label) + len(_SEPARATOR)


def candidates(index: Index, around: Surroundings) -> list[Mention]:
    """Return the active entries, the most relevant first. Lessons and decisions take turns."""
    found = {name.number: Mention(name, PINNED) for name in index.pinned_names(_CANDIDATES)}
    groups = (
        (NEARBY, around.nearby & around.from_branch),
        (NEARBY, around.nearby),
        (FROM_BRANCH, around.from_branch),
        (BY_DATE, None),
    )
    # Each kind has half of the candidates, and those that the other cannot use.
    most_lessons = max(_CANDIDATES // 2, _CANDIDATES - index.count("decision"))
    most_decisions = max(_CANDIDATES // 2, _CANDIDATES - index.count("lesson"))
    for reason, among in groups:
        lessons = index.newest_names("lesson", most_lessons, among)
        decisions = index.newest_names("decision", most_decisions, among)
        for name in in_turns([lessons, decisions]):
            if name.number not in found:
                found[name.number] = Mention(name, reason)
    return list(found.values())


def frame_cost(mentions: list[Mention]) -> int:
    """Return the most room that titles and lead-ins can take."""
    kinds = {mention.name.kind for mention in mentions}
    cost = sum(section_cost(_TITLES[kind]) for kind in kinds)
    if pinned(mentions):
        cost += section_cost(_PINNED_TITLE) + line_cost(_PINNED_CUT)
    return cost


def section_cost(title: str) -> int:
    """Return the most room that a section takes besides its entries."""
    return line_cost(title, _BY_NAME)


def pinned(mentions: list[Mention]) -> list[Mention]:
    """Return the pinned entries."""
    return [mention for mention in mentions if mention.reason == PINNED]


def pins_cost(index: Index, mentions: list[Mention], limit: int) -> int:
    """Return the room, beyond their names, that the pinned entries need. Stop past `limit`."""
    cost = 0
    for mention in pinned(mentions):
        cost += line_cost(_in_full(index.entry(mention.name.number))) - mention.cost
        if cost > limit:
            break
    return cost


def sure_pins_cost(index: Index, room: int) -> int:
    """Return what the pinned entries take of a briefing's room, whatever else is cut."""
    sure = int(room * SURE_PINS)
    pins = [Mention(name, PINNED) for name in index.pinned_names(_CANDIDATES)]
    return min(sure, pins_cost(index, pins, sure))


def give_names(mentions: list[Mention], room: Room) -> None:
    """Name the entries that are not named yet, while they fit."""
    for mention in mentions:
        if not mention.included and room.take(mention.cost):
            mention.depth = "by name"


def give_statements(index: Index, mentions: list[Mention], room: Room, longest: int) -> None:
    """Turn names into statements while they fit."""
    named = [mention for mention in mentions if mention.depth == "by name"]
    _deepen(index, named, "as a statement", room, longest)


def give_fully(index: Index, mentions: list[Mention], room: Room) -> None:
    """Give named entries in full while they fit. Every rule is stated before any gets its Why."""
    give_statements(index, mentions, room, HOST_CAP)
    stated = [mention for mention in mentions if mention.depth == "as a statement"]
    _deepen(index, stated, "in full", room, HOST_CAP)


def _deepen(index: Index, mentions: list[Mention], depth: Depth, room: Room, longest: int) -> None:
    misses = 0
    for mention in mentions:
        entry = index.entry(mention.name.number)
        text = _in_full(entry) if depth == "in full" else _as_statement(entry)
        if size(text) <= longest and line_cost(text) - mention.cost <= room.left:
            mention.reword(depth, text, room)
        else:
            misses += 1
        if misses == _MISSES:
            return


def mark_stale(index: Index, mentions: list[Mention], room: Room, overdraft: int = 0) -> None:
    """Give each stale statement its mark. The least relevant entries say less to make room."""
    stated = {}
    for mention in mentions:
        if mention.depth in ("as a statement", "in full"):
            stated[mention] = index.entry(mention.name.number)
    marks = index.marks(list(stated.values()))
    for mention, entry in stated.items():
        mention.reword(mention.depth, mention.text + stale_line(entry, marks), room)
    for mention, entry in reversed(stated.items()):
        if room.left < -overdraft:
            mention.reword("as a statement", _as_statement(entry) + stale_line(entry, marks), room)
        if room.left < -overdraft:
            mention.reword("by name", mention.name.label, room)


def _in_full(entry: Entry) -> str:
    """Return an entry's statement and its Why, uncut."""
    if not entry.why:
        return _as_statement(entry)
    return f"{_as_statement(entry)}\n  Why: {flowed(entry.why)}"


def _as_statement(entry: Entry) -> str:
    return f"- {entry.heading_name}: {flowed(entry.statement)}"


def lines(mentions: list[Mention]) -> list[str]:
    """Return the included entries under their titles."""
    pins = pinned(mentions)
    found = section(_PINNED_TITLE, pins)
    if found and any(mention.depth != "in full" for mention in pins):
        found.append(_PINNED_CUT)
    others = [mention for mention in mentions if mention.reason != PINNED]
    for kind in KINDS:
        found += section(_TITLES[kind], [other for other in others if other.name.kind == kind])
    return found


def section(title: str, mentions: list[Mention]) -> list[str]:
    """Return a title, a line for each entry that has one, and one line for all the names."""
    included = [mention for mention in mentions if mention.included]
    if not included:
        return []
    found = [title, *(mention.text for mention in included if mention.depth != "by name")]
    names = [mention.text for mention in included if mention.depth == "by name"]
    if names:
        found.append(_BY_NAME + _SEPARATOR.join(names))
    return found
