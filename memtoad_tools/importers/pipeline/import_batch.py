"""What an import asks `save` to do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from memtoad.diary.model import Entry, Kind, Note
from memtoad.diary.write.changes import ShortValues
from memtoad.text.dates import UNDATED, Date
from memtoad_tools.importers.records import Record


def short_values(record: Record) -> ShortValues:
    """Return a record's fields of one line. Those that its store cannot have are left alone."""
    if entry := record.original:
        values = {name: getattr(entry, name) for name in ShortValues._fields}
        return ShortValues(**values)
    return ShortValues(
        when=record.when or None,
        applies_to=record.applies_to or None,
        pinned=record.kind == "profile" or None,
        tags=record.tags,
    )


@dataclass
class BatchEntry:
    """A decision or a lesson."""

    kind: Kind
    slug: str
    text: str
    why: str
    short: ShortValues
    day: Date = UNDATED
    replace: bool = False

    @classmethod
    def of(cls, record: Record, entry: Entry, *, replace: bool = False) -> "BatchEntry":
        """Write a record under the slug of `entry`."""
        day = record.day or record.store_day
        short = short_values(record)
        return cls(entry.kind, entry.slug, record.text, record.why, short, day, replace)

    def as_json(self) -> dict[str, object]:
        """Return the fields as `save` takes them."""
        return {
            "rule" if self.kind == "lesson" else "text": self.text,
            "slug": self.slug,
            "why": self.why,
            "replace": self.replace,
            **_dated(self.day),
            **{name: value for name, value in self.short._asdict().items() if value is not None},
        }


@dataclass
class ImportBatch:
    """All that one import writes, so that it is saved, and undone, as a whole."""

    entries: list[BatchEntry] = field(default_factory=list)
    state: list[str] = field(default_factory=list)  # its paragraphs
    notes: list[Note] = field(default_factory=list)
    open_items: list[str] = field(default_factory=list)
    more_tags: dict[str, list[str]] = field(default_factory=dict)  # by slug
    reversals: dict[str, str] = field(default_factory=dict)  # the newer slug, by the older
    retirements: list[tuple[str, str, Date]] = field(default_factory=list)  # a slug, why and when

    def as_json(self) -> dict[str, object]:
        """Return the batch as `save` takes it. A file that gets nothing is not mentioned."""
        parts = {
            "decisions": [entry.as_json() for entry in self.entries if entry.kind == "decision"],
            "lessons": [entry.as_json() for entry in self.entries if entry.kind == "lesson"],
            "state": "\n\n".join(self.state),
            "notes": [_note_json(note) for note in self.notes],
            "open_items": self.open_items,
            "amend": [
                *({"slug": slug, "add_tags": tags} for slug, tags in self.more_tags.items()),
                *({"slug": self.reversals[old], "reverses": old} for old in self._oldest_first()),
            ],
            "retire": [
                {"slug": slug, "reason": reason, **_dated(day)}
                for slug, reason, day in self.retirements
            ],
        }
        return {name: items for name, items in parts.items() if items}

    def supersede(self, newer: Entry, older: Entry) -> bool:
        """Have an active entry reverse another, unless that would close a circle."""
        is_circle = older.slug in (newer.slug, *self._successors_of(newer.slug))
        if is_circle or not newer.is_active or newer.digest:
            return False
        self.reversals[older.slug] = newer.slug
        return True

    def _successors_of(self, slug: str) -> Iterator[str]:
        while slug in self.reversals:
            slug = self.reversals[slug]
            yield slug

    def _oldest_first(self) -> list[str]:
        """`save` lets only an active entry reverse another, so a chain starts at its old end."""
        successors = {older: [newer] for older, newer in self.reversals.items()}
        newest_first = list(TopologicalSorter(successors).static_order())
        return [slug for slug in reversed(newest_first) if slug in self.reversals]


def _dated(day: Date) -> dict[str, str]:
    """`save` refuses a blank date."""
    return {"date": day.iso()} if day else {}


def _note_json(note: Note) -> dict[str, object]:
    return {"text": note.text, "date": note.day.iso(), "branch": note.branch, "tags": note.tags}
