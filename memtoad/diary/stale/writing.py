"""When a citation was written: the commits that show the project as its author saw it."""

from __future__ import annotations

import bisect
import datetime
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from memtoad.diary.model import ENTRY_FILES, Entry
from memtoad.diary.stale.repository import Repository
from memtoad.text.dates import Date


class Commit(NamedTuple):
    """Commits sort by time."""

    time: int
    id: str

    @property
    def day(self) -> Date:
        """The local date."""
        return Date.of(datetime.date.fromtimestamp(self.time))


class _Addition(NamedTuple):
    """Lines that a commit added to the diary together, up to the next heading."""

    order: int
    commit: Commit
    lines: list[str]


class Writing:
    """The diary's history."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def commits(self, entry: Entry, name: str) -> list[Commit]:
        """Return the commits at which a name has to have existed, for an entry to have meant it."""
        heading, *lines = map(_plain, entry.text.split("\n"))
        births = self._additions.get(heading)
        if not births:
            return self._dated(entry.day)
        birth = births[0]
        if any(name in line for line in birth.lines):
            if entry.day and entry.day[:2] < birth.commit.day[:2]:  # it was imported
                return [birth.commit, *self._dated(entry.day)]
            return [birth.commit]
        edits = [self._edit(line, birth) for line in lines if name in line]
        return sorted(filter(None, edits))[:1] or self._main_line[-1:]

    def _edit(self, line: str, birth: _Addition) -> Commit | None:
        """Another entry may have had the same line first. Under a new heading, all are older."""
        additions = self._additions.get(line)
        if not additions:
            return None
        later = (addition for addition in additions if addition.order >= birth.order)
        return next(later, additions[-1]).commit

    def _dated(self, day: Date) -> list[Commit]:
        """Return the last commit of the day, month or year. Without a date, that is the newest."""
        end = Date(day.year or datetime.MAXYEAR, day.month or 12, day.day or 31)
        count = bisect.bisect_right(self._days, end)
        return self._main_line[:count][-1:]

    @cached_property
    def _days(self) -> list[Date]:
        return [commit.day for commit in self._main_line]

    @cached_property
    def _main_line(self) -> list[Commit]:
        log = self._repository.log("--first-parent", "--reverse", "--format=%ct %H")
        return [_commit(line) for line in log.splitlines()]

    @cached_property
    def _additions(self) -> dict[str, list[_Addition]]:
        """The additions that hold a line, oldest first."""
        options = ("--format=@%ct %H", "--topo-order", "--reverse", "-p", "-U0", "--text")
        log = self._repository.log(*options, "--", *ENTRY_FILES.values())
        found = defaultdict(list)
        addition = _Addition(0, Commit(0, ""), [])
        for order, line in enumerate(log.split("\n")):
            if line.startswith(("@@", "+## ")):
                addition = addition._replace(lines=[])
            elif line.startswith("@"):
                addition = _Addition(order, _commit(line[1:]), [])
            if line.startswith("+") and (text := _plain(line[1:])):
                addition.lines.append(text)
                found[text].append(addition)
        return found


def _commit(line: str) -> Commit:
    time, commit_id = line.split()
    return Commit(int(time), commit_id)


def _plain(line: str) -> str:
    return line.strip("\ufeff \t\r")
