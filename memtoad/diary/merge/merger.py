"""Deciding what each section, note and open item becomes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from memtoad.diary.merge import units
from memtoad.diary.merge.units import Sides, Unit, Units, UnitSides
from memtoad.diary.read import session
from memtoad.diary.read.session import UPDATED, parse_session, stamp_in, with_stamp, without_stamp
from memtoad.diary.read.starter import is_starter, without_starter
from memtoad.diary.write.entry_file import SEPARATOR
from memtoad.diary.write.session_editor import renumbered
from memtoad.text import markdown
from memtoad.text.dates import UNDATED, Date, find_date, read_date
from memtoad.text.lines import BOM, newline_of, one_line, with_newline

MARKER_SIZE = 7  # git's default
_DATED_START = 200  # a date further into a line belongs to its prose

_VERSION = r"\d{4}\.(?:\d\d?|\d\.\d\d?|\d\d\.\d)"  # 2026.1 and 2026.1.3 name releases
_TIME = r"(?:,? |T)(\d\d?:\d\d(?::\d\d)?)"
_STAMP_FORMAT = r"(?i)state updated|unknown|<!-- memtoad:state \w+ -->"


def merge_texts(
    base: str, ours: str, theirs: str, *, marker_size: int = MARKER_SIZE, strict: bool = False
) -> tuple[str, int]:
    """Return the merged text and its number of conflicts.

    With `strict`, any two changes to one entry, note or item conflict, even equal ones.
    """
    if (changed := Sides(base, ours, theirs).changed_one()) is not None:
        return changed, 0
    # Like any other text, a BOM follows the side that changed it.
    has_bom = (theirs if ours.startswith(BOM) == base.startswith(BOM) else ours).startswith(BOM)
    base, ours, theirs = (side.removeprefix(BOM) for side in (base, ours, theirs))
    newline = newline_of(ours)
    texts = Sides(_converted(base, newline), ours, _converted(theirs, newline))
    if not (is_starter(texts.ours) and is_starter(texts.theirs)):
        texts = Sides(*map(without_starter, texts))  # or placeholders would stand beside content
    merger = Merger(newline, marker_size, strict=strict)
    stamp = _merged_stamp(texts)
    if stamp is not None:  # otherwise it merges with the rest of the preamble
        texts = Sides(*map(without_stamp, texts))
    text = merger.file(texts)
    if stamp:
        text = with_stamp(text, stamp)
    return BOM + text if has_bom else text, merger.conflicts


def _converted(text: str, newline: str) -> str:
    """Convert a file in another style. One in ours keeps its stray endings, which are no change."""
    if newline_of(text) == newline:
        return text
    return with_newline(text, newline)


class Merger:
    """Merges one file, and counts the conflicts that it leaves."""

    def __init__(self, newline: str, marker_size: int, *, strict: bool) -> None:
        self.conflicts = 0
        self._newline = newline
        self._blank_line = newline * 2
        self._marker_size = marker_size
        self._strict = strict

    def file(self, texts: Sides) -> str:
        """Merge section by section. The file ends as ours does."""
        sides = UnitSides(*map(units.section_units, texts))
        merged = self._units(sides, _day, self._section)
        is_session = any(units.STATE in side for side in sides)
        rule = self._blank_line if is_session else with_newline(SEPARATOR, self._newline)
        text = units.joined(merged, lambda key: self._blank_line if key == units.PREAMBLE else rule)
        _, ending = markdown.split_gap(texts.ours)
        return text + (ending or self._newline)

    def _units(
        self, sides: UnitSides, day_of: Callable[[str], Date], merge: Callable[[Sides], str]
    ) -> Units:
        """Merge each unit. One that comes out empty was removed."""
        if self._strict:
            removed_twice = sides.base.keys() - sides.ours.keys() - sides.theirs.keys()
            self.conflicts += len(removed_twice)
        merged = {}
        for key in units.merged_order(sides, day_of):
            if content := merge(sides.contents(key)):
                merged[key] = Unit(content, sides.gap(key))
        return merged

    def _settled(self, texts: Sides, compared: Sides) -> str | None:
        """Return the version that holds all the changes to a unit, if there is one."""
        if compared.theirs == compared.base:
            return texts.ours
        if compared.ours == compared.base:
            return texts.theirs
        if compared.ours == compared.theirs and not self._strict:
            return texts.ours
        return None

    def _section(self, texts: Sides) -> str:
        settled = self._settled(texts, compared=texts)
        if settled is not None:
            return settled
        if not (texts.ours and texts.theirs):  # one side removed what the other changed
            return self._conflict(texts)
        if texts.ours.lstrip(" ").startswith("##"):
            return self._heading_and_body(texts)
        texts = _with_one_update(texts)  # it is the preamble, whose date every save changes
        preamble = texts.changed_one()
        return self._conflict(texts) if preamble is None else preamble

    def _heading_and_body(self, texts: Sides) -> str:
        """Merge the two apart, so that one side's label and the other's edit both stay."""
        parts = [markdown.split_heading(text) for text in texts]
        headings = Sides(*(heading for heading, _ in parts))
        bodies = Sides(*(body for _, body in parts))
        role = session.role(texts.ours)
        heading = headings.changed_one()
        if heading is None and role in units.FIXED_ROLES:
            heading = later(headings.ours, headings.theirs)
        if heading is None or (self._strict and role is None):
            return self._conflict(texts)
        body = bodies.changed_one()
        if body is not None:
            return heading + body
        if role == "notes":
            return heading + self._notes(bodies)
        if role == "items":
            return heading + self._open_items(bodies)
        if role == "state":
            states = Sides(*(side.lstrip("\r\n") for side in bodies))
            return heading + self._blank_line + self._conflict(states)
        return self._conflict(texts)

    def _notes(self, bodies: Sides) -> str:
        notes = self._units(_list_sides(bodies, session.note_pieces), _day, self._list_entry)
        return self._list_body(notes, lambda key: self._blank_line)

    def _open_items(self, bodies: Sides) -> str:
        sides = _list_sides(bodies, session.item_pieces)
        items = self._units(sides, lambda content: UNDATED, self._list_entry)
        contents = renumbered([unit.content for unit in items.values()])
        for key, content in zip(list(items), contents):
            items[key] = items[key]._replace(content=content)

        def default_gap(key: str) -> str:
            if session.ITEM.match(items[key].content):
                return self._newline
            return self._blank_line

        return self._list_body(items, default_gap)

    def _list_entry(self, texts: Sides) -> str:
        settled = self._settled(texts, compared=Sides(*map(units.unnumbered, texts)))
        return self._conflict(texts) if settled is None else settled

    def _list_body(self, merged: Units, default_gap: Callable[[str], str]) -> str:
        if not merged:
            return ""
        return self._blank_line + units.joined(merged, default_gap)

    def _conflict(self, texts: Sides) -> str:
        self.conflicts += 1
        size = self._marker_size
        lines = ["<" * size + " ours", texts.ours, "=" * size, texts.theirs, ">" * size + " theirs"]
        return self._newline.join(line for line in lines if line)


def _list_sides(bodies: Sides, split: Callable[[str], list[str]]) -> UnitSides:
    base, ours, theirs = (units.list_units(split(body)) for body in bodies)
    return UnitSides(base, units.paired(base, ours), units.paired(base, theirs))


def _day(content: str) -> Date:
    first_line, _ = markdown.split_heading(content)
    return read_date(first_line[:_DATED_START])


class _DatedLine(NamedTuple):
    day: Date
    time: str
    around: tuple[str, str]  # the text before the date, and after it


def later(ours: str, theirs: str) -> str | None:
    """Choose between two lines, unless they differ in more than their date."""
    if ours == theirs:
        return ours
    our_line = _dated(ours)
    their_line = _dated(theirs)
    if not (our_line and their_line) or our_line.around != their_line.around:
        return None
    if (their_line.day, their_line.time) > (our_line.day, our_line.time):
        return theirs
    return ours


def _dated(line: str) -> _DatedLine | None:
    """Take a line apart, if it holds a date that is certain."""
    line = one_line(line)
    found = find_date(line)
    day = read_date(line)
    if not (found and day.month) or re.fullmatch(_VERSION, found[0]):
        return None
    before = line[: found.start()]
    after = line[found.end() :]
    if time := re.match(_TIME, after):
        hours, _, rest = time[1].partition(":")
        return _DatedLine(day, f"{hours:0>2}:{rest}", (before, after[time.end() :]))
    return _DatedLine(day, "", (before, after))


def _merged_stamp(texts: Sides) -> str | None:
    """Choose the State Updated line, or return None if choosing would drop someone's words."""
    if any(stamp_in(without_stamp(text)) for text in texts):  # a second such line is not ours
        return None
    stamps = Sides(*map(stamp_in, texts))
    chosen = _stamp_of_state(stamps, texts)
    added = {_remark(stamps.ours), _remark(stamps.theirs)} - {"", _remark(stamps.base)}
    if added - {_remark(chosen)}:
        return None
    return chosen


def _remark(stamp: str) -> str:
    """Return what was written into the line by hand."""
    if date := find_date(stamp):
        stamp = stamp[: date.start()] + stamp[date.end() :]
    return re.sub(_STAMP_FORMAT, "", stamp).strip("*_: \t")


def _stamp_of_state(stamps: Sides, texts: Sides) -> str:
    """The line goes with the state that it dates."""
    stamp = stamps.changed_one()
    if stamp is not None:
        return stamp
    states = Sides(*(parse_session(text).state for text in texts))
    if states.ours == states.base != states.theirs:
        return stamps.theirs
    if states.theirs == states.base != states.ours:
        return stamps.ours
    return max(stamps.ours, stamps.theirs, key=read_date)


def _with_one_update(preambles: Sides) -> Sides:
    """Give all three versions the later Last Updated, so that it is no difference."""
    ours = UPDATED.search(preambles.ours)
    theirs = UPDATED.search(preambles.theirs)
    if not (ours and theirs):
        return preambles
    date = later(ours[1], theirs[1])
    if not date:
        return preambles
    return Sides(*(_with_update(preamble, date) for preamble in preambles))


def _with_update(preamble: str, date: str) -> str:
    line = UPDATED.search(preamble)
    if not line:
        return preamble
    return preamble[: line.start(1)] + date + preamble[line.end(1) :]
