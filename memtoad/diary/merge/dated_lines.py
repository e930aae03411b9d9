"""Lines that both sides changed only to bring a date up to date. The later one wins."""

from __future__ import annotations

import itertools

from memtoad.diary.merge.units import Sides
from memtoad.diary.read.session import UPDATED, parse_session
from memtoad.diary.write.stamping import stamp_in
from memtoad.text.dates import MONTHS, read_date

_MONTH_WORDS = {name.lower() for name in MONTHS} | {name[:3].lower() for name in MONTHS}


def later(ours: str, theirs: str) -> str | None:
    """Choose between two lines, unless they differ in more than their date."""
    if _undated(ours) != _undated(theirs):
        return None
    return max(ours, theirs, key=read_date)


def _undated(line: str) -> list[str]:
    """Return the words that are left without digits, punctuation and the names of months."""
    runs = itertools.groupby(line.lower(), str.isalpha)
    words = ["".join(letters) for is_word, letters in runs if is_word]
    return [word for word in words if word not in _MONTH_WORDS]


def merged_stamp(texts: Sides) -> str:
    """Choose the State Updated line. It goes with the state, and is never a conflict itself."""
    stamps = Sides(*map(stamp_in, texts))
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
