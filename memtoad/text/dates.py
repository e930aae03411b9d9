"""Dates, however they are spelled, and however much of them is known."""

from __future__ import annotations

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

MONTHS = (
    "January February March April May June July August September October November December"
).split()

_MONTH_NAMES = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_NAME = rf"(?P<name>{_MONTH_NAMES}|Sept)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
# These are compiled on first use, because most hooks only compare dates.
_SPELLINGS = (
    rf"\b{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",  # 2026-03-02, 2026/3
    rf"\b{_DAY}\.?[ -]{_NAME},?[ -]{_YEAR}",  # 2nd March 2026
    rf"\b{_NAME}(?: {_DAY})?,?[ -]{_YEAR}",  # March 2, 2026 or March 2026
    rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",  # 2.3.2026
    rf"\b(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",  # 25/03/2026 or 03/25/2026
    rf"(?<![\d/.-])(?P<month>\d\d?)/{_YEAR}",  # 03/2026
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}


class Date(NamedTuple):
    """A part that is not known is 0, so a vague date sorts just before the days within it."""

    year: int = 0
    month: int = 0
    day: int = 0

    @classmethod
    def of(cls, date: datetime.date) -> Date:
        """Convert a calendar date."""
        return cls(date.year, date.month, date.day)

    def __bool__(self) -> bool:
        return self.year != 0

    def without_day(self) -> Date:
        """Return the month, which is all that an entry's heading carries."""
        return Date(self.year, self.month)

    def first_day(self) -> datetime.date:
        """Return the earliest day that the date can mean."""
        return datetime.date(self.year, self.month or 1, self.day or 1)

    def days_ago(self) -> int:
        """Count the days since `first_day`. A date in the future counts as today."""
        return max(0, (datetime.date.today() - self.first_day()).days)

    def iso(self) -> str:
        """Write `2026-03-02`, leaving out the unknown parts."""
        return "-".join(f"{part:02}" for part in self if part)

    def spelled(self) -> str:
        """Write `2 March 2026`, leaving out the unknown parts."""
        if not self.month:
            return self.iso()
        month = f"{MONTHS[self.month - 1]} {self.year}"
        return f"{self.day} {month}" if self.day else month


UNDATED = Date()


def today() -> Date:
    """Return the local date."""
    return Date.of(datetime.date.today())


def find_date(text: str) -> re.Match[str] | None:
    """Return the first thing in `text` that is spelled like a date."""
    matches = [re.search(spelling, text, re.I) for spelling in _SPELLINGS]
    return min(filter(None, matches), key=lambda match: match.start(), default=None)


@lru_cache(maxsize=1024)  # thousands of headings share a few months
def read_date(text: str) -> Date:
    """Return the first date in `text`, or `UNDATED`."""
    found = find_date(" ".join(text.split()))
    if not found:
        return UNDATED
    parts = found.groupdict()
    year = int(parts["year"])
    day = int(parts.get("day") or 0)
    if "name" in parts:
        month = _MONTH_NUMBERS[parts["name"][:3].casefold()]
    elif "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if month != day and day <= len(MONTHS):  # 01/02/2026 is in January or in February
            return Date(year)
    else:
        month = int(parts["month"])
    try:
        datetime.date(year, month, day or 1)
    except ValueError:
        return UNDATED
    return Date(year, month, day)
