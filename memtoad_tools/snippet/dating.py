"""Working out the day on which an entry or a note was written."""

import calendar
import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from memtoad.diary.model import Entry, Note, entry_files
from memtoad.diary.read.entries import parse_entries, parse_entry
from memtoad.diary.read.session import ITEM, parse_session
from memtoad.project import Project
from memtoad.text.dates import UNDATED, Date, today
from memtoad_tools.folds import folded_into
from memtoad_tools.snippet.period import Period, local_day

if TYPE_CHECKING:  # GitPython cannot be imported on a machine without git
    from memtoad_tools.snippet.history import Addition, DiaryHistory

UNCOMMITTED = "uncommitted"
_LAST_DAY = Date(9999, 12, 31)
_ENTRY_HEADING = re.compile(r" ?##[ \t]")
_SAVED_NOTE_LEAD = re.compile(r"^- \*\*[\d-]+\*\*(?: on `.+?`)?:")  # - **2026-03-10** on `main`:


@dataclass(frozen=True)
class When:
    """The first and last day that are possible, and the `commit` that added it, if one is known.

    `earliest` is `UNDATED` when nothing gives a date.
    """

    earliest: Date
    latest: Date
    commit: str = ""

    @property
    def day(self) -> Date:
        """The day itself, or `UNDATED` when it is not known."""
        return self.latest if self.earliest == self.latest else UNDATED

    def overlaps(self, period: Period) -> bool:
        """Say whether any of the possible days is in the period."""
        return self.earliest <= period.end and period.start <= self.latest

    def belongs_to(self, period: Period) -> bool:
        """Something without a day goes under its last possible day, not under every one."""
        return bool(self.earliest) and self.latest in period


@dataclass(frozen=True)
class _Sighting:
    """The first day on which something is known to have been in its file."""

    day: Date
    commit: str = ""
    may_be_older: bool = True  # it came with the file, as when a diary is adopted


def entry_key(line: str) -> str:
    """Return the slug in an entry's heading, so that rewording or labelling it is no news."""
    if not _ENTRY_HEADING.match(line):
        return ""
    return parse_entry("decision", line).key  # both kinds of heading read alike


def note_key(line: str) -> str:
    """Return the words of a note's first line, without what `save` or a list puts before them."""
    line = _SAVED_NOTE_LEAD.sub("", line)
    if marker := ITEM.match(line):
        line = line[marker.end() :]
    return " ".join(re.findall(r"\w+", line.casefold()))


class FileDates:
    """Dates what one diary file holds, asking git only when it has to."""

    def __init__(self, project: Project, name: str, history: "DiaryHistory | None") -> None:
        self._names = project.diary
        self._path = project.diary_path(name)
        self._name = name
        self._history = history

    def of_note(self, note: Note) -> When:
        """Date a note."""
        if note.day.day:
            return When(note.day, note.day)
        return _reconcile(note.day, self._sighting(_first_line_key(note)))

    def of_entry(self, entry: Entry) -> When:
        """Date an entry."""
        return _reconcile(entry.day, self._sighting(self._first_key(entry)))

    def _first_key(self, entry: Entry) -> str:
        """Follow renames back. A renamed entry has its former slug and date from the start."""
        key = entry.key
        folded = {slug.casefold() for slug in folded_into(entry)}
        passed = {key}
        while True:
            if added := self._additions.get(key):
                entry = parse_entry(entry.kind, added.line)
            formers = [slug.casefold() for slug in entry.supersedes]
            formers = [slug for slug in formers if slug in self._additions and slug not in passed]
            if not formers:
                return key
            # The others had been folded into that one, and so are older.
            former = max(formers, key=lambda slug: self._additions[slug].day)
            its_day = parse_entry(entry.kind, self._additions[former].line).day
            if its_day != entry.day or former in folded:
                return key
            key = former
            passed.add(key)

    def _sighting(self, key: str) -> _Sighting:
        if added := self._additions.get(key):
            if added.cut:
                return _Sighting(added.day)
            return _Sighting(added.day, added.commit, may_be_older=added.first)
        if self._committed is not None and key not in self._committed:
            return _Sighting(self._modified, UNCOMMITTED, may_be_older=not self._committed)
        return _Sighting(self._modified)

    @cached_property
    def _additions(self) -> "dict[str, Addition]":
        if not self._history:
            return {}
        key_of = note_key if self._name == self._names.session else entry_key
        return self._history.additions(self._name, key_of)

    @cached_property
    def _committed(self) -> set[str] | None:
        """The keys in the last commit, or None for a file that never gets committed."""
        if not self._history or self._history.is_ignored(self._name):
            return None
        text = self._history.committed_text(self._name) or ""
        if self._name == self._names.session:
            return {_first_line_key(note) for note in parse_session(text).notes}
        kind = next(kind for kind, name in entry_files(self._names).items() if name == self._name)
        return {entry.key for entry in parse_entries(kind, text)}

    @cached_property
    def _modified(self) -> Date:
        if not os.path.exists(self._path):  # it was read from another branch
            return today()
        return local_day(os.path.getmtime(self._path))


def _first_line_key(note: Note) -> str:
    return note_key(note.text.partition("\n")[0])


def _reconcile(stated: Date, seen: _Sighting) -> When:
    """Combine the date that the diary states with what git or the file's age shows."""
    if stated.day:
        return When(stated, stated, seen.commit)
    earliest, latest = _possible_days(stated)
    was_adopted = seen.may_be_older and latest < seen.day
    if seen.commit and not was_adopted:
        return When(seen.day, seen.day, seen.commit)
    if earliest <= seen.day < latest:  # it cannot have been written after it was seen
        latest = seen.day
    return When(earliest, latest, seen.commit)


def _possible_days(stated: Date) -> tuple[Date, Date]:
    """Return the first and last day of a month or a year. With no date, any day is possible."""
    if not stated:
        return UNDATED, _LAST_DAY
    last_month = stated.month or 12
    _, last_day = calendar.monthrange(stated.year, last_month)
    return Date.of(stated.first_day()), Date(stated.year, last_month, last_day)
