"""Giving an entry the tags of the records that repeat it."""

from memtoad.diary.model import Entry
from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT


class Retagging:
    """One entry's new tags. Thousands of entities can share a fact, so nothing is counted twice."""

    def __init__(self, entry: Entry) -> None:
        self._known = {tag.casefold() for tag in entry.tags}
        self._room = ENTRY_LIMIT - len(entry.text.encode()) - 512
        # `save` tells statuses apart by slug, not by text, so it would add a copy instead.
        self._fixed = entry.digest or "status" in entry.tags

    def take(self, draft: Entry) -> list[str] | None:
        """Return the tags of `draft` that the entry lacks, or None when they would not fit."""
        tags = [tag for tag in draft.tags if tag.casefold() not in self._known and tag != "status"]
        if self._fixed or not tags:
            return []
        size = len(compose.tag_list(tags).encode()) + 2
        if size > self._room:
            return None
        self._room -= size
        self._known.update(tag.casefold() for tag in tags)
        return tags
