"""Placing chains on a time axis. Places are percentages, so the drawing fits any width."""

from dataclasses import dataclass
from typing import NamedTuple

from memtoad.text.dates import MONTHS, Date
from memtoad_tools.report.lineage import Chain, Step

_UNDATED_X = 3.0  # to the left of the axis
_FIRST_X = 12.0
_LAST_X = 90.0  # which leaves room for half a label
_LEAST_MONTHS = 3  # so that a diary of one month has an axis too
_MOST_TICKS = 6
_MONTHS_PER_TICK = (1, 2, 3, 6, 12, 24, 60, 120, 600)  # dates run from 1900 to 2099


class Tick(NamedTuple):
    """A labelled place on the axis."""

    x: float
    label: str


class Point(NamedTuple):
    """A step's place. Each step has a row of its own."""

    x: float
    y: float


@dataclass(frozen=True)
class Axis:
    """The months that all the chains share, counted from the year 0."""

    first: int
    last: int

    def x(self, day: Date) -> float:
        """Place a date. Headings give the month, so the day does not count."""
        if not day:
            return _UNDATED_X
        return self._x(_month_of(day))

    def _x(self, month: int) -> float:
        share = (month - self.first) / (self.last - self.first)
        return round(_FIRST_X + share * (_LAST_X - _FIRST_X), 2)

    def ticks(self) -> list[Tick]:
        """Return a few round months or years."""
        span = self.last - self.first
        gap = next(months for months in _MONTHS_PER_TICK if span < months * _MOST_TICKS)
        ticks = []
        for month in range(self.first, self.last + 1):
            if month % gap == 0:
                year, within_year = divmod(month, len(MONTHS))
                label = str(year)
                if gap < len(MONTHS):
                    label = f"{MONTHS[within_year][:3]} {year}"
                ticks.append(Tick(self._x(month), label))
        return ticks

    def points(self, chain: Chain) -> dict[Step, Point]:
        """Place each step of a chain in the middle of its row."""
        row_height = 100 / len(chain.steps)
        points = {}
        for row, step in enumerate(chain.steps):
            points[step] = Point(self.x(step.day), round((row + 0.5) * row_height, 4))
        return points


def axis_for(chains: list[Chain], today: Date) -> Axis:
    """Return an axis that takes in every dated step, and today."""
    months = [_month_of(today)]
    for chain in chains:
        months += [_month_of(step.day) for step in chain.steps if step.day]
    last = max(months)
    return Axis(first=min(*months, last - _LEAST_MONTHS), last=last)


def _month_of(day: Date) -> int:
    start = day.first_day()
    return start.year * len(MONTHS) + start.month - 1
