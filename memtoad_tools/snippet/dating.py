"""Working out the day on which an entry or a note was written."""

import calendar
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from memtoad.diary.model import ENTRY_FILES, Entry, Note
from memtoad.diary.read.entries import parse_entries, parse_entry
from memtoad.diary.read.session import ITEM, parse_session
from memtoad.project import SESSION, Project
from memtoad.text import dates
from memtoad_tools.snippet.period import local_day

if TYPE_CHECKING:
    from memtoad_tools.snippet.history import Addition, History

UNCOMMITTED = "uncommitted"


@dataclass(frozen=True)
class When:
    """The first and last day that are possible, and the `commit` that added it, if one is known.

    `earliest` is 0 when nothing gives a date.
    """

    earliest: int
    latest: int
    commit: str = ""

    @property
    def day(self) -> int:
        """The day itself, or 0 when it is not known."""
        return self.latest if self.earliest == self.latest else 0


def entry_key(line: str) -> str:
    """Return the slug in an entry's heading, so that rewording or labelling it is no news."""
    return parse_entry("decision", line).key if re.match(r" ?##[ \t]", line) else ""


def note_key(line: str) -> str:
    """Return the words of a note's first line, without what `save` or a list puts before them."""
    line = re.sub(r"^- \*\*[\d-]+\*\*(?: on `.+?`)?:", "", line)
    marker = ITEM.match(line)
    return " ".join(re.findall(r"\w+", line[marker.end() if marker else 0 :].casefold()))


class FileDates:
    """Dates what one diary file holds, asking git only when it has to."""

    def __init__(self, project: Project, name: str, history: "History | None") -> None:
        self._path = project.path(name)
        self._name = name
        self._history = history
        self._key_of: Callable[[str], str] = note_key if name == SESSION else entry_key

    def of_note(self, note: Note) -> When:
        """Date a note."""
        if note.day % 100:
            return When(note.day, note.day)
        return self._when(_first_line_key(note), note.day)

    def of_entry(self, entry: Entry) -> When:
        """Date an entry."""
        return self._when(entry.key, entry.day)

    def _when(self, key: str, stated: int) -> When:
        added = self._additions.get(key)
        if added and not added.cut:
            commit, seen, first = added.commit, added.day, added.first
        elif not added and self._committed is not None and key not in self._committed:
            commit, seen, first = UNCOMMITTED, self._modified, not self._committed
        else:
            commit, seen, first = "", added.day if added else self._modified, True
        if stated % 100:
            return When(stated, stated, commit)
        earliest, latest = _span(stated)
        if commit and not (first and latest < seen):
            return When(seen, seen, commit)
        return When(earliest, min(latest, seen) if earliest <= seen else latest, commit)

    @cached_property
    def _additions(self) -> "dict[str, Addition]":
        return self._history.additions(self._name, self._key_of) if self._history else {}

    @cached_property
    def _committed(self) -> set[str] | None:
        """The keys in the last commit, or None for a file that never gets committed."""
        if not self._history or self._history.is_ignored(self._name):
            return None
        text = self._history.committed_text(self._name) or ""
        if self._name == SESSION:
            return {_first_line_key(note) for note in parse_session(text).notes}
        kind = next(kind for kind, name in ENTRY_FILES.items() if name == self._name)
        return {entry.key for entry in parse_entries(kind, text)}

    @cached_property
    def _modified(self) -> int:
        exists = os.path.exists(self._path)
        return local_day(os.path.getmtime(self._path)) if exists else dates.today()


def _first_line_key(note: Note) -> str:
    return note_key(note.text.partition("\n")[0])


def _span(stated: int) -> tuple[int, int]:
    """Return the first and last day of a month or a year. With no date, any day is possible."""
    if not stated:
        return 0, 99991231
    year, month = divmod(stated // 100, 100)
    if not month:
        return stated + 101, stated + 1231
    return stated + 1, stated + calendar.monthrange(year, month)[1]
