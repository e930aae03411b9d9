"""Looking up whether the diary already holds a record, in time that does not grow with it.

The ledger keeps hashes of the identities in users' clones, so their format must not change.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import normalised
from memtoad.text.dates import UNDATED, Date
from memtoad_tools.importers.records import Record

_ORIGIN = re.compile(r"^ADR: .*", re.M)  # a `Record.origin` within an entry


def entry_identity(entry: Entry) -> str:
    """Two entries of a kind that state the same thing are one."""
    return f"{entry.kind}\n{normalised(entry.statement)}"


def version_identity(record: Record, entry: Entry) -> str:
    """Identify one wording of a record. Only a file or an entity keeps its place in a store."""
    owner = record.lasting_source if record.slug else record.entity
    return f"{owner}\n{entry_identity(entry)}\n{normalised(entry.why)}"


def open_item_identity(text: str) -> str:
    """An open item is only its text."""
    return f"open item\n{normalised(text)}"


def note_identity(text: str, tags: Sequence[str], day: Date) -> str:
    """The same words on another day, or about another entity, are another note."""
    distinct_tags = {normalised(tag) for tag in tags}
    return "\n".join(["note", day.iso(), normalised(text), *sorted(distinct_tags)])


@dataclass
class DiaryLookup:
    """The diary's content, and what the batch is about to add to it."""

    by_key: dict[str, Entry]
    session_identities: set[str] = field(default_factory=set)
    _by_identity: dict[str, list[Entry]] = field(default_factory=dict)
    _by_origin: dict[str, list[Entry]] = field(default_factory=dict)
    # Without this, a thousand records that want one slug would each count up from 2.
    _last_numbers: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, diary: Diary) -> "DiaryLookup":
        """Index a diary."""
        lookup = cls(dict(diary.by_key))
        for entry in diary.entries:
            lookup.add(entry)
        for item in diary.session.open_items:
            lookup.session_identities.add(open_item_identity(item))
        for note in diary.session.notes:
            # An undated record was given a date when it was imported, and must still match.
            for day in (note.day, UNDATED):
                lookup.session_identities.add(note_identity(note.text, note.tags, day))
        return lookup

    def add(self, entry: Entry) -> None:
        """Make an entry findable."""
        self.by_key.setdefault(entry.key, entry)
        self._by_identity.setdefault(entry_identity(entry), []).append(entry)
        for origin in _ORIGIN.findall(f"{entry.statement}\n{entry.why}"):
            self._by_origin.setdefault(origin, []).append(entry)

    def saying_the_same(self, draft: Entry) -> Entry | None:
        """Return the entry that says all that `draft` says."""
        why = normalised(draft.why)
        for entry in self._by_identity.get(entry_identity(draft), ()):
            has_its_files = not draft.applies_to or draft.applies_to == entry.applies_to
            if has_its_files and why in normalised(entry.why):
                return entry
        return None

    def made_from(self, record: Record, slug: str) -> Entry | None:
        """Return the entry made from the same file. Two folders can both have a `0001.md`."""
        for entry in self._by_origin.get(record.origin, ()):
            has_its_title = normalised(record.slug) in normalised(entry.text)
            if has_its_title or entry.key.startswith(slug):  # it may have been given a number
                return entry
        return None

    def free_slug(self, wanted: str) -> str:
        """Return `wanted`, with a number if it is taken."""
        slug = wanted
        while slug.casefold() in self.by_key:
            number = self._last_numbers.get(wanted, 1) + 1
            self._last_numbers[wanted] = number
            slug = f"{wanted}-{number}"
        return slug
