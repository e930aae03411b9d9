"""What an import asks `save` to do."""

from dataclasses import dataclass, field

from memtoad.diary.model import Kind, Note
from memtoad.text.dates import UNDATED, Date


@dataclass
class BatchEntry:
    """A decision or a lesson. One without a slug repeats an entry, to give it more tags."""

    kind: Kind
    text: str
    why: str
    tags: list[str]
    slug: str = ""
    day: Date = UNDATED
    replace: bool = False
    reverses: str = ""
    pinned: bool = False
    when: str = ""
    applies_to: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """Return the fields as `save` takes them. It refuses a blank slug or date."""
        text_field = "rule" if self.kind == "lesson" else "text"
        fields: dict[str, object] = {text_field: self.text, "why": self.why, "tags": self.tags}
        optional = {
            "slug": self.slug,
            "date": self.day.iso(),
            "replace": self.replace,
            "reverses": self.reverses,
            "pinned": self.pinned,
            "when": self.when,
            "applies_to": self.applies_to,
        }
        return fields | {name: value for name, value in optional.items() if value}


@dataclass
class ImportBatch:
    """All that one import writes, so that it is saved, and undone, as a whole."""

    entries: list[BatchEntry] = field(default_factory=list)
    state: list[str] = field(default_factory=list)  # its paragraphs
    notes: list[Note] = field(default_factory=list)
    open_items: list[str] = field(default_factory=list)
    retirements: list[tuple[str, str]] = field(default_factory=list)  # a slug and a reason

    def as_json(self) -> dict[str, object]:
        """Return the batch as `save` takes it. A file that gets nothing is not mentioned."""
        parts = {
            "decisions": [entry.as_json() for entry in self.entries if entry.kind == "decision"],
            "lessons": [entry.as_json() for entry in self.entries if entry.kind == "lesson"],
            "state": "\n\n".join(self.state),
            "notes": [_note_json(note) for note in self.notes],
            "open_items": self.open_items,
            "retire": [{"slug": slug, "reason": reason} for slug, reason in self.retirements],
        }
        return {name: items for name, items in parts.items() if items}


def _note_json(note: Note) -> dict[str, object]:
    return {"text": note.text, "date": note.day.iso(), "branch": note.branch, "tags": note.tags}
