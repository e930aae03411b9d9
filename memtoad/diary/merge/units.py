"""Cutting a text into units, telling which are the same on each side, and ordering them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memtoad.diary.read import session
from memtoad.diary.read.entries import is_entry
from memtoad.diary.read.headings import heading_parts
from memtoad.text import markdown
from memtoad.text.dates import Date

# A NUL keeps the keys that we make up apart from those that come from a user's text.
PREAMBLE = "\0preamble"
STATE = "\0state"
FIXED_ROLES = ("state", "notes", "items")  # one section each, whatever its heading says

_PAIRING_LIMIT = 250_000  # comparisons; past it, an edit merges as a removal and an addition
_SAME_ITEM = 0.75  # of their words; with fewer, "Remove the old cart" pairs with "... old checkout"


class Sides(NamedTuple):
    """One piece of text in its three versions. It is empty where a side lacks it."""

    base: str
    ours: str
    theirs: str

    def changed_one(self) -> str | None:
        """Return the side that changed, or None when they changed differently."""
        if self.theirs in (self.base, self.ours):
            return self.ours
        if self.ours == self.base:
            return self.theirs
        return None


class Unit(NamedTuple):
    """A piece that merges whole. `gap` follows it, and is empty for the last piece."""

    content: str
    gap: str


Units = dict[str, Unit]  # by key, in file order


class UnitSides(NamedTuple):
    """The units of the three versions."""

    base: Units
    ours: Units
    theirs: Units

    def contents(self, key: str) -> Sides:
        """Return each version of one unit."""
        return Sides(*(side[key].content if key in side else "" for side in self))

    def gap(self, key: str) -> str:
        """Return what follows a unit once it is merged. White space never conflicts."""
        gaps = Sides(*(side[key].gap if key in side else "" for side in self))
        return gaps.changed_one() or gaps.ours or gaps.theirs


def section_units(text: str) -> Units:
    """Cut a file into its preamble and its sections."""
    sections = markdown.sections(text)
    keys = [PREAMBLE, *map(_section_key, sections[1:])]
    return _keyed(keys, sections)


def _section_key(section: str) -> str:
    content = markdown.without_gap(section)
    heading, _ = markdown.split_heading(content)
    role = session.role(heading)
    if role in FIXED_ROLES:
        return f"\0{role}"
    if role != "note" and is_entry(content):  # its date and labels may change
        name, _ = heading_parts(heading)
        return name.casefold()
    return heading


def list_units(pieces: list[str]) -> Units:
    """Key notes or open items, which have no name but their text."""
    pieces = [piece for piece in pieces if piece.strip()]
    keys = [unnumbered(markdown.without_gap(piece)) for piece in pieces]
    return _keyed(keys, pieces)


def unnumbered(content: str) -> str:
    """Return an item without its number, which changes whenever an earlier one is closed."""
    if session.ITEM.match(content):
        return content.lstrip(" 0123456789")
    return content


def _keyed(keys: list[str], pieces: list[str]) -> Units:
    units: Units = {}
    seen: Counter[str] = Counter()
    for number, (key, piece) in enumerate(zip(keys, pieces), 1):
        content, gap = markdown.split_gap(piece)
        if number == len(pieces):
            gap = ""
        seen[key] += 1
        if seen[key] > 1:
            key += f"\0{seen[key]}"
        units[key] = Unit(content, gap)
    return units


def paired(base: Units, side: Units) -> Units:
    """Give an edited note or item the key of its original, since its text was its key."""
    gone = {key: _words(key) for key in base if key not in side}
    fresh = [key for key in side if key not in base]
    if len(gone) * len(fresh) >= _PAIRING_LIMIT:
        return side
    originals = {}
    for key in fresh:
        original = _original(key, gone)
        if original is not None:
            originals[key] = original
            del gone[original]
    return {originals.get(key, key): unit for key, unit in side.items()}


def _original(key: str, gone: dict[str, set[str]]) -> str | None:
    words = _words(key)
    scores = {}
    for old, old_words in gone.items():
        if key.startswith(old.rstrip(".") + " "):  # it was only continued
            scores[old] = 1.0
        elif words:
            scores[old] = len(words & old_words) / len(words | old_words)
    close = [old for old in scores if scores[old] >= _SAME_ITEM]
    return max(close, key=lambda old: scores[old], default=None)


def _words(key: str) -> set[str]:
    return set(key.lower().split()[1:])  # the first is the list marker


def merged_order(sides: UnitSides, day_of: Callable[[str], Date]) -> list[str]:
    """Keep one side's order, and place the other's additions after the unit that they followed."""
    leader, follower = sides.ours, sides.theirs
    if _reordered(sides.theirs, sides) and not _reordered(sides.ours, sides):
        leader, follower = follower, leader

    def precedence(key: str) -> tuple[bool, Date]:
        """New units go above one that a side removed, and the newest of them first."""
        unit = leader.get(key) or follower[key]
        return key not in sides.base, day_of(unit.content)

    follower_runs = _runs(follower, leader)
    order = []
    for anchor, run in _runs(leader, follower).items():
        if anchor is not None:
            order.append(anchor)
        other_run = follower_runs[anchor]
        if run and other_run:
            order += sorted(run + other_run, key=precedence, reverse=True)
        else:
            order += run + other_run
    return order


def _reordered(side: Units, sides: UnitSides) -> bool:
    everywhere = sides.base.keys() & sides.ours.keys() & sides.theirs.keys()
    before = [key for key in sides.base if key in everywhere]
    return before != [key for key in side if key in everywhere]


def _runs(side: Units, other: Units) -> dict[str | None, list[str]]:
    """Map each key that both have to the keys after it that only `side` has. None is the start."""
    runs: dict[str | None, list[str]] = {None: []}
    anchor = None
    for key in side:
        if key in other:
            anchor = key
            runs[anchor] = []
        else:
            runs[anchor].append(key)
    return runs


def joined(units: Units, default_gap: Callable[[str], str]) -> str:
    """Put units together. One that was last on its side gets the default gap for its key."""
    pieces = []
    for key, unit in units.items():
        pieces += [unit.content, unit.gap or default_gap(key)]
    return "".join(pieces[:-1])
