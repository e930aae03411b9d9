"""Deciding for each record whether it is news, and where in the diary it goes."""

import re
from collections import Counter, defaultdict

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.identity import normalised, status_slug
from memtoad.text.dates import UNDATED, today
from memtoad.text.lines import one_line
from memtoad_tools.folds import folded_into
from memtoad_tools.importers.pipeline.ledger import Ledger, identities, session_identity
from memtoad_tools.importers.pipeline.overlap import Overlaps
from memtoad_tools.importers.pipeline.preparation import dated, draft_entry, entry_json, wanted_slug
from memtoad_tools.importers.pipeline.sharing import content, copy_of, relinked
from memtoad_tools.importers.records import PENDING_TAGS, PROFILE_SLUG, SESSION_KINDS, Record

_NAME_LENGTH = 60  # a note or an open item has no slug, so the report shows its first words
_QUOTED_LENGTH = 120  # enough to find a line by
_ORIGIN = re.compile(r"^ADR: .*", re.M)  # a `Record.origin` within an entry
_DISTINGUISHING = [field.name for field in SHORT_FIELDS if field.distinguishes]


class Placement:
    """Makes one batch of a store's records. With `replace`, the store wins over the diary."""

    def __init__(
        self, diary: Diary, records: list[Record], ledger: Ledger, *, replace: bool
    ) -> None:
        self._diary = diary
        self._ledger = ledger
        self._replace = replace
        self._open = [record for record in records if record.outcome is None]
        overlaps = Overlaps(diary, self._open)
        self._overlaps = {record: overlaps.of(record) for record in self._open}
        holders = [old for overlap in self._overlaps.values() for old in overlap.holders]
        self._records_held = Counter(old.text for old in holders)
        self._batch: dict[str, list[object]] = defaultdict(list)
        self._state: list[str] = []  # its paragraphs
        self._writes: dict[Record, dict[str, object]] = {}  # with fields beyond the record's own
        self._written: set[str] = set()  # their keys
        self._fixed_slugs_seen: set[str] = set()
        self._successors: dict[str, str] = {}  # the newer slug, by the older
        self._entries: dict[Record, Entry] = {}  # the entry, old or new, that stands for a record

        # These also take in what the batch adds, so that a store's own repeats are found.
        self._by_key = dict(diary.by_key)
        self._by_statement: dict[str, list[Entry]] = defaultdict(list)
        self._by_origin: dict[str, list[Entry]] = defaultdict(list)
        items = diary.session.open_items
        self._session = {session_identity("open item", item, [], UNDATED) for item in items}
        self._numbers: Counter[str] = Counter()  # or each taker of a slug would count up from 2
        for entry in diary.entries:
            self._by_statement[normalised(entry.statement)].append(entry)
            # Release 1.1 took a diary for a plain log, and opened each rule with its heading.
            opening = entry.statement.partition("\n")[0].partition(" (")[0]
            for origin in (opening, *_ORIGIN.findall(entry.body)):
                self._by_origin[origin].append(entry)
        for note in diary.session.notes:
            for day in (note.day, UNDATED):  # an undated record got a date when it was imported
                self._session.add(session_identity("note", note.text, note.tags, day))
        for record in records:  # a shared entry may refer to one that is left out this time
            if record.original and (copy := self._copy_of(record, record.original)):
                self._entries[record] = copy

    def batch(self) -> dict[str, object]:
        """Settle each open record, and return the news as `save` takes it."""
        # Of two shared entries that say the same only the first comes, so history goes last.
        for record in sorted(self._open, key=lambda new: bool(new.original and new.retired)):
            if record.original:
                self._place_shared(record, record.original)
            elif record.kind in SESSION_KINDS:
                self._place_in_session(record)
            elif record.kind in ("status", "profile"):
                self._place_at_fixed_slug(record)
            else:
                self._place_entry(record, draft_entry(record, wanted_slug(record)))
        for record in self._open:  # now that references and successors have their entries
            if not (old := self._entries.get(record)):
                continue
            record.name = old.slug
            if record in self._writes:
                written = entry_json(relinked(record, self._entries), old)
                self._batch[f"{old.kind}s"].append(written | self._writes[record])
            if old.is_active and not old.digest:  # `save` never edits a digest
                self._end(record, old)
        # `save` lets only an active entry reverse another, so a chain starts at its old end.
        for slug in sorted(self._successors, key=lambda slug: -len(self._chain(slug))):
            self._batch["amend"].append({"slug": self._successors[slug], "reverses": slug})
        return {**self._batch, **({"state": "\n\n".join(self._state)} if self._state else {})}

    def _place_in_session(self, record: Record) -> None:
        record.name = one_line(record.text, _NAME_LENGTH)
        current = self._diary.session.state
        if record.kind == "state":
            if not (current or self._replace) and self._settle_if_held(record):
                return
            if self._replace or not current:
                self._state.append(record.text)  # several records can make it up
                record.settle("updated" if current else "added")
            if normalised(record.text) in normalised(current):
                record.settle("already_there")
            if record.outcome:
                return
            record.kind = "note"
            record.remarks.append("the diary has a Current State; --replace overwrites it")
        identity = session_identity(record.kind, record.text, record.tags, record.day)
        if identity in self._session:
            record.settle("already_there")
        elif not (self._settle_if_held(record) or self._skip_if_removed(record, identity)):
            self._session.add(identity)
            self._ledger.written.append(identity)
            record.settle("added")
            if record.kind == "open item":
                self._batch["open_items"].append(record.text)
            else:
                note = {"text": record.text, "branch": record.branch, "tags": record.tags}
                self._batch["notes"].append(note | dated(record.day or record.store_day or today()))

    def _place_at_fixed_slug(self, record: Record) -> None:
        """The diary has room for only one profile, and for one status of each entity."""
        record.name = status_slug(record.entity) if record.kind == "status" else PROFILE_SLUG
        draft = draft_entry(record, record.name)
        old = self._by_key.get(record.name)
        if not old and record.kind == "profile":
            self._place_entry(record, draft)  # another entry may have its words
        elif not old:
            self._add(record, draft)
        elif normalised(old.statement) == normalised(draft.statement) and self._holds(old, record):
            record.settle("already_there")
        elif old.key != record.name or (record.entity and "status" not in old.tags):
            record.settle("skipped", "an unrelated entry has its slug; rename that one")
        elif record.name in self._fixed_slugs_seen:
            record.settle("skipped", f"an earlier record of the store is already its {record.kind}")
        else:
            self._revise(record, draft, old)
        self._fixed_slugs_seen.add(draft.slug)

    def _place_entry(self, record: Record, draft: Entry) -> None:
        twin = self._twin(draft)
        if twin and self._holds(twin, record):
            self._repeat(record, twin)
        # `save` would take a twin for a repeat, though it differs in other parts.
        elif not (old := twin or self._earlier_version(record, draft)):
            if not self._settle_if_held(record):
                self._add(record, draft)
        elif record.origin and folded_into(old) and record.origin not in old.statement:
            record.name = old.slug
            record.settle("already_there", "it was folded into that entry")
        else:
            self._revise(record, draft, old)

    def _place_shared(self, record: Record, source: Entry) -> None:
        draft = draft_entry(relinked(record, self._entries), record.slug or "entry")
        if here := self._entries.get(record):
            if not here.is_active:
                record.settle("already_there", f"it is {here.status} here")
            elif source.key in folded_into(here):
                record.settle("already_there", "it was folded into that entry")
            elif content(draft) == content(here):
                record.settle("already_there")
            else:
                self._revise(record, draft, here)
        elif "status" not in draft.tags and (twin := self._twin(draft)):
            record.name = twin.slug
            record.settle("already_there", f"it says the same as {source.slug}")
            if source.is_active:  # or the entry that reverses it would reverse our own rule
                self._entries[record] = twin
        else:
            self._add(record, draft)
        for slug in folded_into(source):
            if (old := self._by_key.get(slug)) and old.key == slug and old.is_active:
                record.remarks.append(f"the source folded {slug} into it, which is active here")

    def _twin(self, draft: Entry) -> Entry | None:
        """Return the entry that `save` would take a draft to repeat."""
        for old in self._by_statement[normalised(draft.statement)]:
            fields = [(getattr(draft, name), getattr(old, name)) for name in _DISTINGUISHING]
            has_fields = all(new == value for new, value in fields if new)
            has_why = normalised(draft.why) in normalised(old.why)
            if old.kind == draft.kind and has_fields and has_why:
                return old
        return None

    def _holds(self, twin: Entry, record: Record) -> bool:
        """Say whether a twin also has the parts that are neither a statement nor a Why."""
        draft = draft_entry(record, twin.slug)
        holders, lacking = self._overlaps[record]
        has_parts = normalised(record.text) != normalised(draft.statement)
        is_held = bool(holders) and not lacking
        return not has_parts or is_held or normalised(draft.body) in normalised(twin.body)

    def _copy_of(self, record: Record, source: Entry) -> Entry | None:
        """Return the entry that an earlier import made of a shared one, however it changed."""
        if self._ledger.stands(record.address, self._by_key):
            return self._by_key.get(self._ledger.key_of(record))
        return copy_of(source, self._by_key) or next(iter(self._by_origin[source.slug]), None)

    def _earlier_version(self, record: Record, draft: Entry) -> Entry | None:
        """Return the entry that an earlier import made of a named record."""
        for old in self._by_origin[record.origin] if record.origin else ():
            # Two folders can both have a `0001.md`. The slug may have been given a number.
            if normalised(record.slug) in normalised(old.text) or old.key.startswith(draft.slug):
                return old
        named = self._by_key.get(self._ledger.key_of(record)) or self._by_key.get(draft.slug)
        if not (record.slug and named and self._is_as_imported(record, draft, named)):
            return None
        # Markdown may only have been cut in another way, and then no entry is the record's alone.
        holders = self._overlaps[record].holders
        is_alone = holders in ([], [named]) and self._records_held[named.text] == len(holders)
        return named if record.is_whole or (is_alone and named.kind == draft.kind) else None

    def _is_as_imported(self, record: Record, draft: Entry, old: Entry) -> bool:
        """Say whether an import wrote all of `old` that `draft` would overwrite."""
        wording, *others = identities(record, old)
        changing = set(others).difference(identities(record, draft))
        return not record.original and all(map(self._ledger.wrote, [wording, *changing]))

    def _settle_if_held(self, record: Record) -> bool:
        holders, lacking = self._overlaps[record]
        if not holders or (self._replace and lacking):
            return False
        entries = [old for old in holders if isinstance(old, Entry)]
        names = [old.slug if old.is_active else f"{old.slug} ({old.status})" for old in entries]
        place = ", ".join(names) or "the session file"
        record.name = record.name or (entries[0].slug if entries else "")
        if lacking:
            lines = ", ".join(f'"{one_line(line, _QUOTED_LENGTH)}"' for line in lacking)
            record.settle("skipped", f"part of it is in {place}, but the diary lacks {lines}")
            record.remarks.append("--replace adds it whole")
        elif (record.retired or record.successor) and any(old.is_active for old in entries):
            record.settle("skipped", f"it has ended, but its words are in {place}; retire that")
        else:
            record.settle("already_there", f"its words are in {place}")
        return True

    def _skip_if_removed(self, record: Record, identity: str) -> bool:
        """A text that the user took out of the diary stays out."""
        if self._replace or not self._ledger.stands(identity, self._diary.by_key):
            return False
        reason = "it was imported before, and edited, closed or removed since"
        record.settle("skipped", f"{reason}; --replace brings it back")
        return True

    def _add(self, record: Record, draft: Entry) -> None:
        if self._skip_if_removed(record, identities(record, draft)[0]):
            return
        wanted = draft.slug
        while draft.key in self._by_key:
            self._numbers[wanted] += 1
            draft = draft._replace(slug=f"{wanted}-{self._numbers[wanted] + 1}")
        if record.slug and draft.slug != wanted:
            record.remarks.append(f"the slug {wanted} was taken")
        if parts := [old.slug for old in self._overlaps[record].holders if isinstance(old, Entry)]:
            record.remarks.append(f"it repeats words of {', '.join(parts)}; retire what is over")
        self._by_key[draft.key] = self._entries[record] = draft
        self._by_statement[normalised(draft.statement)].append(draft)
        self._writes[record] = {}
        self._written.add(draft.key)
        self._ledger.note_entry(record, draft.key)
        self._ledger.written += identities(record, draft)
        record.settle("added")

    def _repeat(self, record: Record, old: Entry) -> None:
        """`old` says what the record says, so only the record's tags can be news."""
        self._entries[record] = old
        known = {"status", *map(str.casefold, old.tags)}  # `status` would turn the entry into one
        tags = [tag for tag in record.tags if tag.casefold() not in known]
        if not tags or old.digest or self._by_key[old.key] is not old or "status" in old.tags:
            record.settle("already_there")
            return
        self._batch["amend"].append({"slug": old.slug, "add_tags": tags})
        if old.key in self._written:
            record.settle("already_there", "an earlier record says the same, and got its tags")
        else:
            record.settle("updated", "it was already there, and its tags were added")

    def _revise(self, record: Record, draft: Entry, old: Entry) -> None:
        """`old` is another wording of the record."""
        self._entries[record] = old
        is_as_imported = self._is_as_imported(record, draft, old)
        is_reachable = not old.digest and self._by_key[old.key] is old
        if not is_reachable or old.kind != draft.kind or old.key in self._written:
            record.settle("skipped", "another version is in the diary; change that one by hand")
        elif self._replace or is_as_imported:
            more: dict[str, object] = {"replace": True}
            if not record.original:
                # An ADR that was accepted since is a proposal no longer.
                kept = [tag for tag in old.tags if not (record.origin and tag in PENDING_TAGS)]
                more["tags"] = kept + record.tags
                if not draft.why and not is_as_imported:
                    more["why"] = old.why  # the user wrote it, and the store has none
            self._writes[record] = more
            self._written.add(old.key)
            self._ledger.written += identities(record, draft)
            record.settle("updated", "replaced by the store's version")
        else:
            record.settle("skipped", "the diary has another version; --replace overwrites it")

    def _end(self, record: Record, old: Entry) -> None:
        """Mark the entry of a record that has ended as superseded or retired."""
        successor = record.successor
        new = self._entries.get(successor) if successor else None
        source = record.original
        # Two records that say the same share one entry, which cannot supersede itself.
        if not record.retired and (not successor or new is old):
            return
        label = f"superseded by {new.slug}" if new else "superseded"
        is_added = record.outcome == "added"
        if source:
            if source.key in folded_into(old):
                return
            theirs = successor.original if successor and successor.outcome == "added" else None
            if theirs and source.key in map(str.casefold, theirs.reverses):
                record.settle("added" if is_added else "updated", label)
                return  # `save` reads that in the successor's text
            if not is_added and not self._replace:
                record.settle("skipped", f"the source has since {source.status} it; see --replace")
                return
            if successor and successor.retired:  # `save` may have labelled it by now
                new = None
        if new and new.is_active and not new.digest and old.slug not in self._chain(new.slug):
            self._successors[old.slug] = new.slug
        else:
            reason = record.retired or label
            self._batch["retire"].append({"slug": old.slug, "reason": reason} | dated(record.ended))
            label = f"retired: {reason}"
        record.settle("added" if is_added else "updated", label)

    def _chain(self, slug: str) -> list[str]:
        """Return a slug, and those that the batch has follow it."""
        chain = [slug]
        while chain[-1] in self._successors:
            chain.append(self._successors[chain[-1]])
        return chain
