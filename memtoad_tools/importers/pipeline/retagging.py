"""Giving an entry the tags of the records that repeat it."""

from dataclasses import dataclass

from memtoad.diary.model import Entry
from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT

_SPARE_BYTES = 512  # for the `**Tags**:` label, and for labels that the heading may get later


@dataclass
class Retagging:
    """One entry's new tags. Thousands of entities can share a fact, so nothing is counted twice."""

    known: set[str]
    room: int
    takes_tags: bool

    @classmethod
    def of(cls, entry: Entry) -> "Retagging":
        """Start from the tags and the size that an entry has."""
        return cls(
            known={tag.casefold() for tag in entry.tags},
            room=ENTRY_LIMIT - len(entry.text.encode()) - _SPARE_BYTES,
            # `save` never edits a digest. It tells statuses apart by slug, not by text, so it
            # would add a copy instead.
            takes_tags=not entry.digest and "status" not in entry.tags,
        )

    def take(self, draft: Entry) -> list[str] | None:
        """Return the tags of `draft` that the entry lacks, or None when they would not fit."""
        # The tag `status` would turn the entry into one.
        tags = [tag for tag in draft.tags if tag.casefold() not in self.known and tag != "status"]
        if not self.takes_tags or not tags:
            return []
        size = len(f", {compose.tag_list(tags)}".encode())
        if size > self.room:
            return None
        self.room -= size
        self.known.update(tag.casefold() for tag in tags)
        return tags
