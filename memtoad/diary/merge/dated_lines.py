"""Lines that both sides changed only to bring a date up to date. The later one wins."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.diary.merge.units import Sides
from memtoad.diary.read.session import UPDATED, parse_session
from memtoad.diary.write.stamping import stamp_in, without_stamp
from memtoad.text.dates import Date, find_date, read_date
from memtoad.text.lines import one_line

_VERSION = r"\d{4}\.(?:\d\d?|\d\.\d\d?|\d\d\.\d)"  # 2026.1 and 2026.1.3 name releases
_TIME = r"(?:,? |T)(\d\d?:\d\d(?::\d\d)?)"
_STAMP_FORMAT = r"(?i)state updated|unknown|<!-- memtoad:state \w+ -->"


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


def merged_stamp(texts: Sides) -> str | None:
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


def with_one_update(preambles: Sides) -> Sides:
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
