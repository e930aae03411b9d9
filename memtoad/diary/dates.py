"""Dates, however they are spelled. A day is the number YYYYMMDD, with 00 for an unknown part."""

from __future__ import annotations

import datetime
import re

MONTHS = (
    "January February March April May June July August September October November December"
).split()
_NAME = r"(?P<name>" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + r"|Sept)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_SPELLINGS = (
    rf"\b{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",
    rf"\b{_DAY}\.?[ -]{_NAME},?[ -]{_YEAR}",
    rf"\b{_NAME}(?: {_DAY})?,?[ -]{_YEAR}",
    rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    rf"\b(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
    rf"(?<![\d/.-])(?P<month>\d\d?)/{_YEAR}",
)
_PATTERNS = [re.compile(spelling, re.I) for spelling in _SPELLINGS]
_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}


def find_date(text: str) -> re.Match[str] | None:
    """Return the first thing in `text` that is spelled like a date."""
    found = (match for pattern in _PATTERNS if (match := pattern.search(text)))
    return min(found, key=lambda match: match.start(), default=None)


def day_of(text: str) -> int:
    """Return the first date in `text`, or 0. `01/02/2026` is ambiguous and gives only its year."""
    found = find_date(" ".join(text.split()))
    if not found:
        return 0
    parts = found.groupdict()
    year, month, day = (int(parts.get(key) or 0) for key in ("year", "month", "day"))
    if "name" in parts:
        month = _NUMBERS[parts["name"][:3].casefold()]
    elif "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if month != day <= 12:
            return year * 10000
    try:
        datetime.date(year, month, day or 1)
    except ValueError:
        return 0
    return year * 10000 + month * 100 + day


def today() -> int:
    """Return the local date."""
    return int(datetime.date.today().strftime("%Y%m%d"))


def spelled(day: int) -> str:
    """Write a day as `2 March 2026`, or `March 2026` when only the month is known."""
    return f"{day % 100 or ''} {MONTHS[day // 100 % 100 - 1]} {day // 10000}".strip()


def iso(day: int) -> str:
    """Write a day as `2026-03-02`, leaving out the unknown parts."""
    return f"{day // 10000}-{day // 100 % 100:02}-{day % 100:02}".replace("-00", "") if day else ""
