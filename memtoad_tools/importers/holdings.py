"""Looking up whether the diary already holds a record, in time that does not grow with it."""

import re

from memtoad.diary.model import Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import normalised
from memtoad_tools.importers.records import Record
from memtoad_tools.importers.screening import written


def as_entry(record: Record, slug: str = "draft") -> Entry:
    """Return a record as it would be read back from the diary."""
    return parse_entry(
        "lesson" if record.kind == "lesson" else "decision", f"## {slug}\n\n{written(record)}"
    )


def entry_identity(entry: Entry) -> str:
    """Two entries of a kind that state the same thing are one."""
    return f"{entry.kind}\n{normalised(entry.statement)}"


def session_identity(record: Record) -> str:
    """Identify a note or an open item. An undated note must match whenever it was imported."""
    if record.kind == "open item":
        return _item_identity(record.text)
    return _note_identity(record.text, record.tags, record.date)


def _item_identity(text: str) -> str:
    return f"open item\n{normalised(text)}"


def _note_identity(text: str, tags: list[str], date: str) -> str:
    return "\n".join(["note", date, normalised(text), *sorted(set(map(normalised, tags)))])


class Holdings:
    """The diary's content, and what the batch is about to add to it."""

    def __init__(self, diary: Diary) -> None:
        self.by_key = dict(diary.by_key)
        self.session = set(map(_item_identity, diary.session.open_items))
        for note in diary.session.notes:
            days = ("", note.day.iso())
            self.session.update(_note_identity(note.text, note.tags, day) for day in days)
        self._by_text: dict[str, list[Entry]] = {}
        self._by_origin: dict[str, Entry] = {}
        self._next_number: dict[str, int] = {}
        for entry in diary.entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        """Make an entry findable."""
        self.by_key.setdefault(entry.key, entry)
        self._by_text.setdefault(entry_identity(entry), []).append(entry)
        for origin in re.findall(r"(?m)^ADR: .*", entry.statement):
            self._by_origin[origin] = entry

    def same(self, draft: Entry) -> Entry | None:
        """Return the entry that says all that `draft` says."""
        why = normalised(draft.why)
        alike = self._by_text.get(entry_identity(draft), ())
        return next((entry for entry in alike if why in normalised(entry.why)), None)

    def version_of(self, record: Record, slug: str) -> Entry | None:
        """Return the entry made from the same file. Two folders can both have a `0001.md`."""
        entry = self._by_origin.get(record.origin)
        return entry if entry and entry.key.startswith(slug.casefold()) else None

    def free_slug(self, wanted: str) -> str:
        """Return `wanted`, with a number if it is taken."""
        slug = wanted
        while slug.casefold() in self.by_key:
            self._next_number[wanted] = number = self._next_number.get(wanted, 1) + 1
            slug = f"{wanted}-{number}"
        return slug
