"""Deciding for each record whether it is news, and where in the diary it goes."""

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.diary.write.compose import tag_list
from memtoad.diary.write.identity import normalised, status_slug
from memtoad.text.dates import UNDATED, today
from memtoad.text.lines import one_line
from memtoad_tools.importers.pipeline.import_batch import BatchEntry, ImportBatch
from memtoad_tools.importers.pipeline.ledger import Ledger
from memtoad_tools.importers.pipeline.lookup import (
    DiaryLookup,
    entry_identity,
    note_identity,
    open_item_identity,
    version_identity,
)
from memtoad_tools.importers.pipeline.overlap import Overlap, Overlaps
from memtoad_tools.importers.pipeline.preparation import draft_entry, wanted_slug
from memtoad_tools.importers.records import PENDING_TAGS, PROFILE_SLUG, Record

_NAME_LENGTH = 60  # a note or an open item has no slug, so the report shows its first words
_QUOTED_LENGTH = 120  # enough to find a line by
_SPARE_BYTES = 512  # for the `**Tags**:` label, and for labels that the heading may get later


class Placement:
    """Fills a batch, record by record. With `replace`, the store wins over edits to the diary."""

    def __init__(
        self,
        batch: ImportBatch,
        diary: Diary,
        lookup: DiaryLookup,
        ledger: Ledger,
        *,
        replace: bool,
    ) -> None:
        self._batch = batch
        self._diary = diary
        self._lookup = lookup
        self._ledger = ledger
        self._replace = replace
        self._entries: dict[Record, Entry] = {}  # the entry, old or new, that stands for a record
        self._written: set[str] = set()  # the keys of those that the batch adds or replaces
        self._fixed_slugs_seen: set[str] = set()
        self._known_tags: dict[str, set[str]] = {}  # by key, with those that the batch adds
        self._room: dict[str, int] = {}  # by key, the bytes that are left for more tags

    def place(self, records: list[Record]) -> None:
        """Settle each open record, and put it into the batch if it is news."""
        unsettled = [record for record in records if record.outcome is None]
        overlaps = Overlaps(self._diary.entries, unsettled)
        for record in unsettled:
            self._place(record, overlaps)
        for record, entry in self._entries.items():
            if entry.is_active and not entry.digest:  # `save` never edits a digest
                self._label_history(record, entry)

    def _place(self, record: Record, overlaps: Overlaps) -> None:
        if record.kind == "note":
            self._place_note(record)
        elif record.kind == "state":
            self._place_state(record)
        elif record.kind == "open item":
            self._place_open_item(record)
        elif record.kind == "status":
            self._place_at_fixed_slug(record, status_slug(record.entity))
        elif record.kind == "profile":
            self._place_at_fixed_slug(record, PROFILE_SLUG)
        else:
            self._place_entry(record, overlaps.of(record))

    def _place_state(self, record: Record) -> None:
        """Several records can make up the state. One that the diary has is not overwritten."""
        current = self._diary.session.state
        record.name = one_line(record.text, _NAME_LENGTH)
        if self._replace or not current:
            self._batch.state.append(record.text)
        if normalised(record.text) in normalised(current):
            record.settle("already_there")
        elif not current:
            record.settle("added")
        elif self._replace:
            record.settle("updated", "replaced by the store's version")
        else:
            record.kind = "note"
            record.remarks.append("the diary has a Current State; --replace overwrites it")
            self._place_note(record)

    def _place_note(self, record: Record) -> None:
        self._settle_session_text(record, note_identity(record.text, record.tags, record.day))
        if record.outcome == "added":
            day = record.day or record.store_day or today()
            self._batch.notes.append(Note(record.text, day, record.branch, record.tags))

    def _place_open_item(self, record: Record) -> None:
        self._settle_session_text(record, open_item_identity(record.text))
        if record.outcome == "added":
            self._batch.open_items.append(record.text)

    def _settle_session_text(self, record: Record, identity: str) -> None:
        record.name = one_line(record.text, _NAME_LENGTH)
        if identity in self._lookup.session_identities:
            record.settle("already_there")
        elif self._was_removed(identity):
            _skip_as_removed(record)
        else:
            self._lookup.session_identities.add(identity)
            self._ledger.written.append(identity)
            record.settle("added")

    def _place_at_fixed_slug(self, record: Record, slug: str) -> None:
        """The diary has room for only one profile, and for one status of each entity."""
        draft = draft_entry(record, slug)
        old = self._lookup.by_key.get(slug)
        record.name = slug
        if old and entry_identity(old) == entry_identity(draft):
            record.settle("already_there")
        elif slug in self._fixed_slugs_seen:
            record.settle("skipped", f"an earlier record of the store is already its {record.kind}")
        elif old and _is_unrelated(old, record, slug):
            record.settle("skipped", "an unrelated entry has its slug; rename that one")
        elif old:
            self._revise(record, draft, old)
        elif record.kind == "profile" and (same := self._lookup.saying_the_same(draft)):
            self._repeat(record, draft, same)  # `save` would not write the same text twice
        elif self._was_removed(version_identity(record, draft)):
            _skip_as_removed(record)
        else:
            self._add(record, draft)
        self._fixed_slugs_seen.add(slug)

    def _place_entry(self, record: Record, overlap: Overlap) -> None:
        wanted = wanted_slug(record)
        draft = draft_entry(record, wanted)
        by_key = self._lookup.by_key
        namesake = by_key.get(self._ledger.key_of(record.lasting_source)) or by_key.get(wanted)
        if old := self._lookup.saying_the_same(draft):
            if not overlap.lacking or old not in overlap.holders:
                self._repeat(record, draft, old)
            elif self._replace:  # `save` would take it for a repeat, though it has other parts
                self._revise(record, draft, old)
            else:
                _settle_as_held(record, overlap)
        elif (old := self._lookup.made_from(record, wanted)) and record.origin in old.statement:
            self._revise(record, draft, old)
        elif old:
            record.name = old.slug
            record.settle("already_there", "it was folded into that entry")
        elif namesake and self._is_outdated(record, namesake, overlap):
            self._revise(record, draft, namesake)
        elif overlap.holders and not (self._replace and overlap.lacking):
            _settle_as_held(record, overlap)
        elif self._was_removed(version_identity(record, draft)):
            _skip_as_removed(record)
        else:
            if record.slug and wanted in by_key:
                record.remarks.append(f"the slug {wanted} was taken")
            self._add(record, draft._replace(slug=self._lookup.free_slug(wanted)))
            self._retire_parts(record, overlap)

    def _is_outdated(self, record: Record, entry: Entry, overlap: Overlap) -> bool:
        """Say whether the store has changed a record since it became `entry`."""
        if not record.slug or not self._is_as_imported(record, entry):
            return False
        if record.is_whole or not overlap.holders:
            return True
        # Markdown may only have been cut in another way, and then no entry is the record's alone.
        is_changed = bool(overlap.lacking or not overlap.parts)
        return is_changed and overlap.holders == [entry] and not overlap.is_shared

    def _retire_parts(self, record: Record, overlap: Overlap) -> None:
        """A record that came in whole takes the place of the entries that were cut from it."""
        for part in overlap.parts:
            has_more = part.forbid or part.forbid_command or part.on_error or part.pinned
            if part.is_active and not (part.digest or has_more or part.key in self._written):
                self._written.add(part.key)
                self._batch.retirements.append((part.slug, f"now part of {record.name}", UNDATED))
                record.remarks.append(f"it takes the place of {part.slug}")

    def _is_as_imported(self, record: Record, entry: Entry) -> bool:
        """Say whether an earlier import wrote `entry` for this record, and nobody changed it."""
        return self._ledger.wrote(version_identity(record, entry))

    def _was_removed(self, identity: str) -> bool:
        """Say whether the user took out a text that the diary lacks, and it should stay out."""
        return not self._replace and self._ledger.stands(identity, self._diary.by_key)

    def _add(self, record: Record, draft: Entry) -> None:
        self._lookup.add(draft)
        self._ledger.note_entry(record, draft.key)
        self._write(record, draft, BatchEntry.of(record, draft))
        self._assign(record, draft)
        record.settle("added")

    def _repeat(self, record: Record, draft: Entry, old: Entry) -> None:
        """`old` says what the record says, so only the record's tags can be news."""
        self._assign(record, old)
        known = self._known_tags.setdefault(old.key, {tag.casefold() for tag in old.tags})
        # The tag `status` would turn the entry into one.
        tags = [tag for tag in draft.tags if tag.casefold() not in known and tag != "status"]
        room = self._room.get(old.key) or ENTRY_LIMIT - _SPARE_BYTES - len(old.text.encode())
        room -= len(f", {tag_list(tags)}".encode())
        is_reachable = not old.digest and self._lookup.by_key[old.key] is old
        if not tags or not is_reachable or "status" in old.tags:
            record.settle("already_there")
        elif room <= 0:
            record.settle("skipped", "the entry that says the same has no room for more tags")
        else:
            self._room[old.key] = room
            known.update(tag.casefold() for tag in tags)
            self._batch.more_tags.setdefault(old.slug, []).extend(tags)
            if old.key in self._written:
                record.settle("already_there", "an earlier record says the same, and got its tags")
            else:
                record.settle("updated", "it was already there, and its tags were added")

    def _revise(self, record: Record, draft: Entry, old: Entry) -> None:
        """`old` is another wording of the record."""
        self._assign(record, old)
        if old.digest or old.kind != draft.kind or old.key in self._written:
            record.settle("skipped", "another version is in the diary; change that one by hand")
        elif self._replace or self._is_as_imported(record, old):
            kept_tags = old.tags
            if record.origin:  # an ADR that was accepted since is a proposal no longer
                kept_tags = [tag for tag in old.tags if tag not in PENDING_TAGS]
            written = BatchEntry.of(record, old, replace=True)
            if not record.why and not self._is_as_imported(record, old):
                written.why = old.why  # the user wrote it, and the store has none to put there
            written.short = written.short._replace(tags=[*kept_tags, *record.tags])
            self._write(record, draft, written)
            record.settle("updated", "replaced by the store's version")
        else:
            record.settle("skipped", "the diary has another version; --replace overwrites it")

    def _assign(self, record: Record, entry: Entry) -> None:
        record.name = entry.slug
        self._entries[record] = entry

    def _write(self, record: Record, draft: Entry, written: BatchEntry) -> None:
        self._batch.entries.append(written)
        self._written.add(written.slug.casefold())
        self._ledger.written.append(version_identity(record, draft))

    def _label_history(self, record: Record, old: Entry) -> None:
        """Mark the entry of a record that has ended as superseded or retired."""
        new = self._entries.get(record.successor) if record.successor else None
        # Two records that say the same share one entry, which cannot supersede itself.
        superseded = record.successor is not None and new is not old
        label = f"superseded by {new.slug}" if new else "superseded"
        if not superseded and not record.retired:
            return
        if not (new and self._batch.supersede(new, old)):
            self._batch.retirements.append((old.slug, record.retired or label, UNDATED))
            label = f"retired: {record.retired or label}"
        record.settle("added" if record.outcome == "added" else "updated", label)


def _settle_as_held(record: Record, overlap: Overlap) -> None:
    record.name = overlap.holders[0].slug
    names = [old.slug if old.is_active else f"{old.slug} ({old.status})" for old in overlap.holders]
    place = ", ".join(names)
    if overlap.lacking:
        lines = ", ".join(f'"{one_line(line, _QUOTED_LENGTH)}"' for line in overlap.lacking)
        record.settle("skipped", f"part of it is in {place}, but the diary lacks {lines}")
        record.remarks.append("--replace brings it in whole")
    elif (record.retired or record.successor) and any(old.is_active for old in overlap.holders):
        record.settle("skipped", f"it has ended, but its words are in {place}; retire what is over")
    else:
        record.settle("already_there", f"its words are in {place}")


def _is_unrelated(old: Entry, record: Record, slug: str) -> bool:
    if old.key != slug:  # the slug was folded into another entry
        return True
    return bool(record.entity) and "status" not in old.tags


def _skip_as_removed(record: Record) -> None:
    reason = "it was imported before, and edited, closed or removed since"
    record.settle("skipped", f"{reason}; --replace brings it back")
