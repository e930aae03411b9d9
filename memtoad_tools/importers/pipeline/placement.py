"""Deciding for each record whether it is news, and where in the diary it goes."""

from dataclasses import dataclass, replace

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import normalised, status_slug
from memtoad.text import dates
from memtoad.text.lines import one_line
from memtoad_tools.importers.pipeline.identities import (
    entry_identity,
    note_identity,
    open_item_identity,
    version_identity,
)
from memtoad_tools.importers.pipeline.import_batch import BatchEntry, ImportBatch
from memtoad_tools.importers.pipeline.ledger import Ledger
from memtoad_tools.importers.pipeline.lookup import DiaryLookup
from memtoad_tools.importers.pipeline.preparation import draft_entry
from memtoad_tools.importers.pipeline.retagging import Retagging
from memtoad_tools.importers.pipeline.slugs import PROFILE_SLUG, named_slug, wanted_slug
from memtoad_tools.importers.records import PENDING_TAGS, Record

_NAME_LENGTH = 60  # a note or an open item has no slug, so the report shows its first words


@dataclass(eq=False)
class Destination:
    """An entry, old or new, that stands for some records, and what the batch does to it."""

    entry: Entry
    retagging: Retagging
    written: BatchEntry | None = None  # adds the entry, or replaces its text
    repeated: BatchEntry | None = None  # only gives it more tags


class Placement:
    """Fills a batch, record by record. With `replace`, the store wins over edits to the diary."""

    def __init__(self, diary: Diary, lookup: DiaryLookup, ledger: Ledger, *, replace: bool) -> None:
        self.batch = ImportBatch()
        self.destinations: dict[Record, Destination] = {}
        self.written_identities: list[str] = []
        self.added_keys: list[str] = []
        self._diary = diary
        self._lookup = lookup
        self._ledger = ledger
        self._replace = replace
        self._fixed_slugs_seen: set[str] = set()
        # By key, file and line, because a diary that was edited by hand may use a slug twice.
        self._by_entry: dict[tuple[str, str, int], Destination] = {}

    def place(self, record: Record) -> None:
        """Settle a record, and put it into the batch if it is news."""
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
            self._place_entry(record)

    def _place_state(self, record: Record) -> None:
        """Several records can make up the state. One that the diary has is not overwritten."""
        current = self._diary.session.state
        record.name = one_line(record.text, _NAME_LENGTH)
        if self._replace or not current:
            self.batch.state.append(record.text)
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
            day = record.day or record.store_day or dates.today()
            self.batch.notes.append(Note(record.text, day, record.branch, record.tags))

    def _place_open_item(self, record: Record) -> None:
        self._settle_session_text(record, open_item_identity(record.text))
        if record.outcome == "added":
            self.batch.open_items.append(record.text)

    def _settle_session_text(self, record: Record, identity: str) -> None:
        record.name = one_line(record.text, _NAME_LENGTH)
        if identity in self._lookup.session_identities:
            record.settle("already_there")
        elif self._was_removed(identity):
            _skip_as_removed(record)
        else:
            self._lookup.session_identities.add(identity)
            self.written_identities.append(identity)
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

    def _came_in_formerly(self, record: Record) -> bool:
        """Say whether the record was imported in its former wording."""
        former = draft_entry(replace(record, text=record.former_text), "former")
        if self._lookup.saying_the_same(former):
            return True
        return self._was_removed(version_identity(record, former))

    def _place_entry(self, record: Record) -> None:
        if record.former_text and self._came_in_formerly(record):
            record.text = record.former_text
        wanted = wanted_slug(record)
        draft = draft_entry(record, wanted)
        names = (named_slug(record) or wanted, wanted)
        namesake = self._namesake(record, names)
        if old := self._lookup.saying_the_same(draft):
            self._repeat(record, draft, old)
        elif old := self._lookup.made_from(record.origin, names):
            self._revise(record, draft, old)
        elif namesake and record.slug and self._is_as_imported(record, namesake):
            self._revise(record, draft, namesake)
        elif namesake and record.origin and record.origin in namesake.why:
            record.name = namesake.slug
            record.settle("already_there", "it was folded into that entry")
        elif self._was_removed(version_identity(record, draft)):
            _skip_as_removed(record)
        else:
            if record.slug and wanted in self._lookup.by_key:
                record.remarks.append(f"the slug {wanted} was taken")
            self._add(record, draft._replace(slug=self._lookup.free_slug(wanted)))

    def _namesake(self, record: Record, names: tuple[str, ...]) -> Entry | None:
        """Return the entry with a slug that an earlier import may have given to the record."""
        for key in (self._ledger.key_of(record.lasting_source), *names):
            if key in self._lookup.by_key:
                return self._lookup.by_key[key]
        return None

    def _is_as_imported(self, record: Record, entry: Entry) -> bool:
        """Say whether an earlier import wrote `entry` for this record, and nobody changed it."""
        return self._ledger.wrote(version_identity(record, entry))

    def _was_removed(self, identity: str) -> bool:
        """Say whether the user took out a text that the diary lacks, and it should stay out."""
        return not self._replace and self._ledger.stands(identity, self._diary.by_key)

    def _add(self, record: Record, draft: Entry) -> None:
        self._lookup.add(draft)
        self.added_keys.append(draft.key)
        if record.slug:
            self._ledger.note_key(record.lasting_source, draft.key)
        self._write(record, draft, self._assign(record, draft))
        record.settle("added")

    def _repeat(self, record: Record, draft: Entry, old: Entry) -> None:
        """`old` says what the record says, so only the record's tags can be news."""
        destination = self._assign(record, old)
        tags = destination.retagging.take(draft)
        if tags is None:
            record.settle("skipped", "the entry that says the same has no room for more tags")
        elif not tags:
            record.settle("already_there")
        elif destination.written:
            destination.written.tags += tags
            record.settle("already_there", "an earlier record says the same, and got its tags")
        else:
            if not destination.repeated:
                destination.repeated = BatchEntry(
                    old.kind,
                    record.text,
                    record.why,
                    tags=[],
                    when=record.when,
                    applies_to=record.applies_to,
                )
                self.batch.entries.append(destination.repeated)
            destination.repeated.tags += tags
            record.settle("updated", "it was already there, and its tags were added")

    def _revise(self, record: Record, draft: Entry, old: Entry) -> None:
        """`old` is another wording of the record."""
        destination = self._assign(record, old)
        if old.digest or old.kind != draft.kind or destination.written:
            record.settle("skipped", "another version is in the diary; change that one by hand")
        elif self._replace or self._is_as_imported(record, old):
            kept_tags = old.tags
            if record.origin:  # an ADR that was accepted since is a proposal no longer
                kept_tags = [tag for tag in old.tags if tag not in PENDING_TAGS]
            written = self._write(record, draft, destination)
            written.replace = True
            if not record.why and not self._is_as_imported(record, old):
                written.why = old.why  # the user wrote it, and the store has none to put there
            written.tags = [*kept_tags, *record.tags]
            record.settle("updated", "replaced by the store's version")
        else:
            record.settle("skipped", "the diary has another version; --replace overwrites it")

    def _assign(self, record: Record, entry: Entry) -> Destination:
        """Let `entry` stand for `record`."""
        address = (entry.key, entry.file, entry.line)
        if address not in self._by_entry:
            self._by_entry[address] = Destination(entry, Retagging.of(entry))
        record.name = entry.slug
        self.destinations[record] = self._by_entry[address]
        return self._by_entry[address]

    def _write(self, record: Record, draft: Entry, destination: Destination) -> BatchEntry:
        destination.written = BatchEntry(
            destination.entry.kind,
            record.text,
            record.why,
            list(record.tags),
            slug=destination.entry.slug,
            day=record.day or record.store_day,
            pinned=record.kind == "profile",
            when=record.when,
            applies_to=record.applies_to,
        )
        self.batch.entries.append(destination.written)
        self.written_identities.append(version_identity(record, draft))
        return destination.written


def _is_unrelated(old: Entry, record: Record, slug: str) -> bool:
    if old.key != slug:  # the slug was folded into another entry
        return True
    return bool(record.entity) and "status" not in old.tags


def _skip_as_removed(record: Record) -> None:
    reason = "it was imported before, and edited, closed or removed since"
    record.settle("skipped", f"{reason}; --replace brings it back")
