"""The days that a summary covers."""

import datetime
from dataclasses import dataclass
from typing import Literal

from memtoad.errors import UsageError
from memtoad.text.dates import Date, read_date

PeriodName = Literal["today", "yesterday", "week"]

# How many days ago each named period starts and ends.
_DAYS_AGO: dict[PeriodName, tuple[int, int]] = {
    "today": (0, 0),
    "yesterday": (1, 1),
    "week": (6, 0),
}
_LONGEST_DATE = 40  # more than any spelling needs, and little enough to quote in an error


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    start: Date
    end: Date
    name: PeriodName | Literal["custom"] = "custom"

    def __contains__(self, day: Date) -> bool:
        return self.start <= day <= self.end

    def __str__(self) -> str:
        if self.start == self.end:
            return self.start.iso()
        return f"{self.start.iso()} to {self.end.iso()}"


def named(name: PeriodName) -> Period:
    """Return `today`, `yesterday` or `week`, which is the last seven days."""
    start, end = _DAYS_AGO[name]
    return Period(_days_ago(start), _days_ago(end), name)


def between(start: str, end: str) -> Period:
    """Return the period between two dates that someone typed."""
    period = Period(_typed_day(start, "start"), _typed_day(end, "end"))
    if period.start > period.end:
        raise UsageError(
            f"The range is reversed: its start, {period.start.iso()}, is after its end, "
            f"{period.end.iso()}. Give the earlier date first."
        )
    return period


def local_day(timestamp: float) -> Date:
    """Return the day of a moment, in this machine's time zone."""
    return Date.of(datetime.date.fromtimestamp(timestamp))


def _days_ago(days: int) -> Date:
    return Date.of(datetime.date.today() - datetime.timedelta(days))


def _typed_day(text: str, role: Literal["start", "end"]) -> Date:
    word = text.strip().lower()
    if word == "today":
        return _days_ago(0)
    if word == "yesterday":
        return _days_ago(1)
    try:
        return Date.of(datetime.date.fromisoformat(word))  # also 20260310, unlike a diary
    except ValueError:
        date = read_date(word)
    if not date.day:
        raise UsageError(
            f"The {role} date {text[:_LONGEST_DATE]!r} is not one clear day. "
            "Write it as YYYY-MM-DD."
        )
    return date
