"""The days that a summary covers. A day is the number YYYYMMDD, as in the engine."""

import datetime
from dataclasses import dataclass

from memtoad.errors import UsageError
from memtoad.text import dates

# How many days ago each named period starts and ends.
_NAMED = {"today": (0, 0), "yesterday": (1, 1), "week": (6, 0)}


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    start: int
    end: int
    name: str = "custom"

    def __contains__(self, day: int) -> bool:
        return self.start <= day <= self.end

    def __str__(self) -> str:
        return " to ".join(map(dates.iso, dict.fromkeys((self.start, self.end))))


def named(name: str) -> Period:
    """Return `today`, `yesterday` or `week`, which is the last seven days."""
    start, end = (datetime.date.today() - datetime.timedelta(days) for days in _NAMED[name])
    return Period(_number(start), _number(end), name)


def between(start: str, end: str) -> Period:
    """Return the period between two dates that someone typed."""
    period = Period(_typed_day(start, "start"), _typed_day(end, "end"))
    if period.start > period.end:
        raise UsageError(
            f"The range is reversed: its start, {period.start.iso()}, is after its end, "
            f"{period.end.iso()}. Give the earlier date first."
        )
    return period


def local_day(timestamp: float) -> int:
    """Return the day of a moment, in this machine's time zone."""
    return _number(datetime.date.fromtimestamp(timestamp))


def _typed_day(text: str, role: str) -> int:
    word = text.strip().lower()
    if word in ("today", "yesterday"):
        return named(word).start
    try:
        return _number(datetime.date.fromisoformat(word))
    except ValueError:
        day = dates.read_date(word[:100])
    if not day % 100:
        raise UsageError(
            f"The {role} date {text[:40]!r} is not one clear day. Write it as YYYY-MM-DD."
        )
    return day


def _number(date: datetime.date) -> int:
    return date.year * 10000 + date.month * 100 + date.day
