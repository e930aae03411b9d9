"""When a citation was written: the commits that show the project as its author saw it."""

from __future__ import annotations

import bisect
import datetime
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.stale.repository import Repository
from memtoad.project import DiaryFiles
from memtoad.text.dates import Date

_EPOCH = datetime.date(1970, 1, 1)
_DAY_SECONDS = 24 * 60 * 60
_SAMPLES = 8  # each costs a search of the whole project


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
        # An entry that moved with the diary was written in a former folder.
        self._files: list[str] = []
        for folder in repository.project.diary_folders:
            self._files += DiaryFiles.within(folder).of_entries

    def earliest(self, entries: Iterable[Entry]) -> int:
        """Return a time before any of the entries was written, without reading their history."""
        times = self._repository.log("--format=%ct", "--", *self._files).split()
        first = min(map(int, times), default=int(time.time()))
        if day := min((entry.day for entry in entries if entry.day), default=None):
            first = min(first, (day.first_day() - _EPOCH).days * _DAY_SECONDS)
        return max(0, first - _DAY_SECONDS)  # for the time zone

    def commits(self, entry: Entry, name: str) -> list[Commit]:
        """Return the commits, one of which must have had a name if an entry's author saw it."""
        _, *lines = map(_plain, entry.text.split("\n"))
        birth = self._birth(entry)
        if birth is None:
            return self._by_date_alone(entry, name)
        if not any(name in line for line in birth.lines):  # a later edit brought the name
            edits = [self._edit(line, birth) for line in lines if name in line]
            return sorted(filter(None, edits))[:1] or self._main_line[-1:]
        if _end_of(entry.day) < birth.commit.day:  # imported, or committed late
            return [*self._until(entry.day)[-1:], birth.commit]
        return [birth.commit]

    def _birth(self, entry: Entry) -> _Addition | None:
        """Return the addition that brought an entry, under today's slug or an earlier one."""
        births = []
        for slug in (entry.slug, *entry.supersedes):
            births += self._additions.get(f"## {slug.casefold()}", [])
        if not births:  # the heading is a title, or was changed by hand
            heading, *lines = map(_plain, entry.text.split("\n"))
            births = self._additions.get(heading) or self._additions.get(max(lines, key=len), [])
        return min(births, key=lambda birth: birth.order, default=None)

    def _edit(self, line: str, birth: _Addition) -> Commit | None:
        """Another entry may have had the same line first. Under a new heading, all are older."""
        additions = self._additions.get(line)
        if not additions:
            return None
        later = (addition for addition in additions if addition.order >= birth.order)
        return next(later, additions[-1]).commit

    def _by_date_alone(self, entry: Entry, name: str) -> list[Commit]:
        """Return the last commit of the entry's day or month, and for a private one a few more."""
        commits = self._until(entry.day)
        # What only the Why names may be what the work of that very month did away with.
        is_history = entry.why.count(name) == entry.body.count(name)
        if is_history or not entry.day or entry.file not in self._untracked:
            return commits[-1:]
        within = commits[max(0, bisect.bisect_left(self._days, entry.day) - 1) :]
        # Its month is all that is known, and a name may have come and gone within that.
        return within[:: len(within) // _SAMPLES + 1] + commits[-1:]

    def _until(self, day: Date) -> list[Commit]:
        return self._main_line[: bisect.bisect_right(self._days, _end_of(day))]

    @cached_property
    def _untracked(self) -> list[str]:
        project = self._repository.project
        return [file for file in project.diary.of_entries if not project.tracks(file)]

    @cached_property
    def _days(self) -> list[Date]:
        return [commit.day for commit in self._main_line]

    @cached_property
    def _main_line(self) -> list[Commit]:
        log = self._repository.log("--first-parent", "--reverse", "--format=%ct %H")
        return [_commit(line) for line in log.splitlines()]

    @cached_property
    def _additions(self) -> dict[str, list[_Addition]]:
        """The additions that hold a line, oldest first. A heading is also under its bare slug."""
        options = ("--format=@%ct %H", "--topo-order", "--reverse", "-p", "-U0", "--text")
        log = self._repository.log(*options, "--", *self._files)
        found = defaultdict(list)
        addition = _Addition(0, Commit(0, ""), [])
        for order, line in enumerate(log.split("\n")):
            if line.startswith(("@@", "+## ")):  # another place in the file, or another entry
                addition = addition._replace(lines=[])
            elif line.startswith("@"):  # another commit
                addition = _Addition(order, _commit(line[1:]), [])
            if line.startswith("+") and (text := _plain(line[1:])):
                addition.lines.append(text)
                found[text].append(addition)
                if text.startswith("## "):
                    found[text.partition(" (")[0].casefold()].append(addition)
        return found


def _end_of(day: Date) -> Date:
    """Return a date that no day within `day` comes after. No date at all may mean today."""
    return Date(day.year or datetime.MAXYEAR, day.month or 12, day.day or 31)


def _commit(line: str) -> Commit:
    seconds, commit_id = line.split()
    return Commit(int(seconds), commit_id)


def _plain(line: str) -> str:
    return line.strip("\ufeff \t\r")
