"""Both entry files while a batch changes them."""

from __future__ import annotations

from memtoad.diary.model import Entry, Kind, entry_files
from memtoad.diary.read.entries import takes_slug_from
from memtoad.diary.read.headings import read_heading
from memtoad.diary.store import Diary
from memtoad.diary.supersession import successors, with_successor
from memtoad.diary.write.entry_file import EntryFile, Slot


class OpenEntries:
    """Finds entries by slug, and reads each from its file when it is asked for."""

    def __init__(
        self,
        before: Diary,
        files: dict[Kind, EntryFile],
        by_key: dict[str, Slot],
        replaced: dict[str, str],
    ) -> None:
        self._before = before  # it is read only to word a refusal
        self._files = files
        self._by_key = by_key
        self._replaced = replaced  # as of before the batch, whose own reversals become labels

    @classmethod
    def of(cls, diary: Diary) -> OpenEntries:
        """Open a diary's entry files."""
        files = {}
        slots = []
        for kind, name in entry_files(diary.names).items():
            files[kind] = EntryFile.of(kind, name, diary.texts.get(name, ""))
            slots += files[kind].slots
        replacing = (slot.read() for slot in slots if _may_replace(slot))
        return cls(diary, files, _by_key(slots), successors(replacing))

    def original_slots(self) -> list[Slot]:
        """Return the decisions and then the lessons that were there before the batch."""
        slots = []
        for file in self._files.values():
            slots += file.slots
        return slots

    def find(self, slug: str) -> Slot | None:
        """Return the entry that has a slug, or into which that slug was folded."""
        slot = self._by_key.get(slug.casefold())
        if slot and slot.content:
            return slot
        return None

    def get(self, slug: str) -> Slot:
        """Like `find`, but refuse a slug that no entry has."""
        if slot := self.find(slug):
            return slot
        diary = Diary({file.name: file.text() for file in self._files.values()}, self._before.names)
        return self._by_key[diary.get(slug).key]  # the diary refuses, with the near misses

    def place(self, slug: str) -> str:
        """Say where the user finds the entry that has a slug."""
        entry = self._before.by_key.get(slug.casefold())
        if entry is None:
            return "earlier in this batch"
        return f"{entry.file}:{entry.line}"

    def read(self, slot: Slot) -> Entry:
        """Return an entry as the edits so far leave it."""
        entry = slot.read()._replace(folder=self._before.names.folder)
        return with_successor(entry, self._replaced.get(entry.key))

    def is_replaced(self, slug: str) -> bool:
        """Say whether another entry reverses this one, which need not carry a label."""
        return slug.casefold() in self._replaced

    def add(self, entry: Entry) -> Slot:
        """Put a new entry into its file."""
        slot = self._files[entry.kind].add(entry)
        self._by_key[entry.key] = slot
        return slot

    def rewrite(self, slot: Slot, content: str) -> None:
        """Change an entry's text. If it gets a new slug, both lead to it."""
        self._files[slot.kind].rewrite(slot, content)
        if content:
            heading = read_heading(content)
            self._by_key.setdefault(heading.slug.casefold(), slot)

    def remove(self, slot: Slot, heir: Slot) -> None:
        """Take an entry out, and let its slugs lead to `heir`."""
        entry = slot.read()
        for slug in (entry.slug, *entry.supersedes):
            self._by_key[slug.casefold()] = heir
        self.rewrite(slot, "")

    def changed_texts(self, *, by_slug: bool) -> dict[str, str]:
        """Return the new text of each file that changed."""
        changed = [file for file in self._files.values() if file.changed]
        return {file.name: file.text(by_slug=by_slug) for file in changed}


def _may_replace(slot: Slot) -> bool:
    """An entry replaces another only with one of two verbs, so the rest need not be read."""
    text = (slot.content + slot.rest).casefold()
    return "supersedes" in text or "reverses" in text


def _by_key(slots: list[Slot]) -> dict[str, Slot]:
    """Look slugs up as `Diary.by_key` does, from the headings alone."""
    own: dict[str, Slot] = {}
    folded = {}
    for slot in slots:
        heading = read_heading(slot.content)
        key = heading.slug.casefold()
        if key not in own or takes_slug_from(own[key].content, slot.content):
            own[key] = slot
        for slug in heading.supersedes:
            folded[slug.casefold()] = slot
    return {**folded, **own}
