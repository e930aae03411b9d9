"""A record as the diary would hold it, before anything is saved."""

from memtoad.diary.model import Entry, Kind
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.write import compose
from memtoad.diary.write.changes import Draft
from memtoad_tools.importers.records import Record


def draft_body(record: Record) -> str:
    """Return the text that would stand below the record's heading."""
    draft = Draft(
        _entry_kind(record),
        record.text,
        record.why,
        when=record.when,
        applies_to=record.applies_to,
        tags=record.tags,
    )
    return compose.entry_body(draft)


def draft_entry(record: Record, slug: str) -> Entry:
    """Return a record as it would be read back, so that it compares with the diary's entries."""
    return parse_entry(_entry_kind(record), f"## {slug}\n\n{draft_body(record)}")


def _entry_kind(record: Record) -> Kind:
    """Facts, statuses and the profile are kept among the decisions."""
    return "lesson" if record.kind == "lesson" else "decision"
