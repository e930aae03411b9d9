"""The names of a diary that has too many for a short briefing, grouped by area.

Several hooks each give a page of this list, in parallel. So it depends on the diary alone.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from memtoad.diary.model import KINDS
from memtoad.diary.slugs import NEWEST_PLACES
from memtoad.recall import in_turns
from memtoad.recall.briefing import mentions
from memtoad.recall.briefing.room import HOST_CAP, PAGE, names_room, size
from memtoad.recall.index import Index
from memtoad.recall.index.schema import Name

_BESIDE_NAMES = 2800  # what a short briefing needs for its instructions, its state and its notes
_AREAS_SHARE = 0.1  # of the room, for the areas' own names and counts
_AREA_LENGTH = 100
_AREA_FRAME = len("\n- : (9999 more)")
_TITLE = "\n## Decisions and lessons, by the files that they apply to"
_ANYWHERE = "Any file"
_ELSEWHERE = "Other files"


class Area(NamedTuple):
    """The entries that apply to one folder, or one kind of file."""

    title: str
    names: list[Name]
    unnamed: int


class NameList(NamedTuple):
    """Every active entry, named or counted."""

    areas: list[Area]

    def named(self) -> list[Name]:
        """Return the entries that the list names."""
        return [name for area in self.areas for name in area.names]

    def text(self) -> str:
        """Return the whole list."""
        return "\n".join([_TITLE, *(_line(area.title, _words(area)) for area in self.areas)])

    def pages(self) -> list[str]:
        """Return the list in pages that each fit a hook. They may arrive in any order."""
        pages: list[dict[str, list[str]]] = []
        used = 0
        for area in self.areas:
            used += size(_line(area.title, [])) + 1
            for word in _words(area):
                if used // PAGE == len(pages):
                    pages.append({})
                pages[-1].setdefault(area.title, []).append(word)
                used += size(word) + len(", ")
        texts = []
        for number, page in enumerate(pages, 1):
            title = f"Project memory (Memtoad), names {number} of {len(pages)}:{_TITLE}"
            texts.append("\n".join([title, *map(_line, page, page.values())]))
        return texts


def name_list(index: Index, limit: int) -> NameList | None:
    """Return the list for a briefing of up to `limit`, or None if a short one names them all."""
    total = sum(index.count(kind) for kind in KINDS)
    names = in_turns(index.newest_names(kind, total) for kind in KINDS)
    short = min(limit, HOST_CAP)
    cost = _cost(names)
    if not names or cost + mentions.sure_pins_cost(index, short) <= short - _BESIDE_NAMES:
        return None
    room = names_room(limit) - size(_TITLE)
    areas_room = int(room * _AREAS_SHARE)
    least_areas = 2 * (len(_ELSEWHERE) + _AREA_FRAME)
    if cost + least_areas <= room:
        return _grouped(names, names, min(areas_room, room - cost))
    # A hook names the entries of a path when the work gets there. Nothing else names the others.
    newest = in_turns(index.first_names(kind, NEWEST_PLACES) for kind in KINDS)
    wanted = [*newest, *names[: len(KINDS)], *(name for name in names if not name.area)]
    chosen = []
    room -= areas_room
    for name in dict.fromkeys(wanted):
        room -= _cost([name])
        if room < 0:
            break
        chosen.append(name)
    return _grouped(names, chosen, areas_room)


def _cost(names: list[Name]) -> int:
    return sum(size(name.label) for name in names) + len(", ") * len(names)


def _grouped(names: list[Name], chosen: list[Name], room: int) -> NameList:
    titles = area_titles(Counter(name.area for name in names), room)
    totals = Counter(titles[name.area] for name in names)
    members: dict[str, list[Name]] = {title: [] for title in totals}
    for name in chosen:
        members[titles[name.area]].append(name)
    order = in_order(totals)
    areas = [Area(title, members[title], totals[title] - len(members[title])) for title in order]
    return NameList(areas)


def in_order(titles: Counter[str]) -> list[str]:
    """Sort the titles of areas, from the one for any file to the one for the rest."""
    return sorted(titles, key=lambda title: (title != _ANYWHERE, title == _ELSEWHERE, title))


def area_titles(counts: Counter[str], room: int) -> dict[str, str]:
    """Map each area to its title: the deepest folder above it that enough entries share."""
    below: Counter[str] = Counter()
    for area, count in counts.items():
        below.update(dict.fromkeys(_with_parents(area), count))
    least = 2
    while True:
        titles = {"": _ANYWHERE}
        for area in filter(None, counts):
            shared = (place for place in _with_parents(area) if below[place] >= least)
            titles[area] = next(shared, _ELSEWHERE)
        cost = sum(size(title) + _AREA_FRAME for title in set(titles.values()))
        if cost <= room or least > sum(counts.values()):
            return titles
        least *= 2


def _with_parents(area: str) -> list[str]:
    """Return `a/b/` and `a/`, for `a/b/`."""
    places = [area[: end + 1] for end, letter in enumerate(area[:-1]) if letter == "/"]
    return [place for place in [area, *reversed(places)] if size(place) <= _AREA_LENGTH]


def _words(area: Area) -> list[str]:
    words = [name.label for name in area.names]
    if area.unnamed:
        words.append(f"({area.unnamed} {'more' if words else 'in all'})")
    return words


def _line(title: str, words: list[str]) -> str:
    return f"- {title}: {', '.join(words)}"
