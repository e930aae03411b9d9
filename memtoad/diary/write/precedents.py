"""Finding what the diary already says, before a new entry says it again."""

from __future__ import annotations

from memtoad.diary.model import Entry
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.entry_file import Slot
from memtoad.diary.write.identity import STATUS_ENDING, normalised, status_slug
from memtoad.diary.write.near_duplicates import NearDuplicates
from memtoad.diary.write.open_entries import OpenEntries

_Claim = tuple[str, str]


class Precedents:
    """Entries by their statements. They are read at the first question, which may never come."""

    def __init__(self, entries: OpenEntries) -> None:
        self._entries = entries
        self._unread = entries.original_slots()
        self._by_claim: dict[_Claim, list[Slot]] = {}
        self._similar = NearDuplicates()

    def remember(self, slot: Slot) -> None:
        """Take note of an entry that is new, or has a new statement."""
        self._unread.append(slot)

    def repeated_by(self, new: Entry) -> list[Slot]:
        """Return the entries to which `new` adds nothing, unless it is tags or a pin."""
        self._catch_up()
        candidates = self._by_claim.get(_claim(new), [])
        return [slot for slot in candidates if _repeats(new, slot.read())]

    def close_to(self, new: Entry) -> str | None:
        """Return the slug of an active entry that says nearly the same."""
        self._catch_up()
        return self._similar.find(new.statement)

    def _catch_up(self) -> None:
        active = []
        gists = {slot: slot.gist() for slot in self._unread}
        for slot, (slug, statement, status) in gists.items():
            claim: _Claim = (slot.kind, normalised(statement))
            if slug.endswith(STATUS_ENDING):  # only its tags tell whether it is an entity's
                claim = _claim(slot.read())
            self._by_claim.setdefault(claim, []).append(slot)
            if status == "active" and not self._entries.is_replaced(slug):
                active.append((slug, statement))
        self._unread.clear()
        for slug, statement in reversed(active):  # oldest first, as the latest are preferred
            self._similar.add(slug, statement)


def _claim(entry: Entry) -> _Claim:
    """Return an entry's statement, after the group within which it can be repeated."""
    statement = normalised(entry.statement)
    if "status" in entry.tags and entry.slug == status_slug(entry.tags[0]):
        return entry.slug, statement  # it is one entity's, however many others say the same
    return entry.kind, statement


def _repeats(new: Entry, old: Entry) -> bool:
    if _claim(new) != _claim(old):  # `old` was replaced earlier in the batch
        return False
    already_reversed = {slug.casefold() for slug in (*old.reverses, *old.supersedes)}
    if any(slug.casefold() not in already_reversed for slug in new.reverses):
        return False
    for field in SHORT_FIELDS:
        value = getattr(new, field.name)
        if field.distinguishes and value and value != getattr(old, field.name):
            return False
    return normalised(new.why) in normalised(old.why)
