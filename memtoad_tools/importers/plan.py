"""Turning screened records into one `save` batch, and deciding the outcome of each."""

from collections import defaultdict
from typing import Any

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import normalised, status_slug
from memtoad.text import dates
from memtoad.text.lines import one_line
from memtoad_tools.importers.holdings import Holdings, as_entry, entry_identity, session_identity
from memtoad_tools.importers.ledger import Ledger
from memtoad_tools.importers.records import PENDING_TAGS, Record
from memtoad_tools.importers.retagging import Retagging
from memtoad_tools.importers.slugs import PROFILE, wanted_slug


class Plan:
    """A batch in the making. With `replace`, the store wins over later edits to the diary."""

    def __init__(self, diary: Diary, ledger: Ledger, *, replace: bool) -> None:
        self.batch: dict[str, list[Any]] = defaultdict(list)
        self.identities: list[str] = []
        # The entry that stands for each record, and the batch's fields for those that it writes.
        self.entries: dict[Record, Entry] = {}
        self.fields: dict[Entry, dict[str, Any]] = {}
        self._held = Holdings(diary)
        self._ledger = ledger
        self._replace = replace
        self._singles: set[str] = set()
        self._retaggings: dict[Entry, Retagging] = {}
        self._repeats: dict[Entry, dict[str, Any]] = {}

    def take(self, record: Record) -> None:
        """Settle a record, and put it into the batch if it is news."""
        if record.kind in ("note", "open item"):
            self._take_session_text(record)
        elif record.kind in ("status", "profile"):
            self._take_single(record)
        else:
            self._take_entry(record)

    def _take_session_text(self, record: Record) -> None:
        identity = session_identity(record)
        record.name = one_line(record.text, 60)
        if identity in self._held.session:
            record.settle("already_there")
        elif not self._was_removed(record, identity):
            self._held.session.add(identity)
            self.identities.append(identity)
            record.settle("added")
            if record.kind == "open item":
                self.batch["open_items"].append(record.text)
                return
            date = record.date or record.store_date or dates.today().iso()
            note = {"text": record.text, "date": date, "branch": record.branch}
            self.batch["notes"].append({**note, "tags": record.tags})

    def _take_single(self, record: Record) -> None:
        """A status or the profile has a fixed slug, so the diary has room for only one."""
        slug = status_slug(record.entity) if record.kind == "status" else PROFILE
        draft, old = as_entry(record, slug), self._held.by_key.get(slug)
        record.name = slug
        if old and entry_identity(old) == entry_identity(draft):
            record.settle("already_there")
        elif slug in self._singles:
            record.settle("skipped", f"an earlier record of the store is already its {record.kind}")
        elif old and (old.key != slug or (record.entity and "status" not in old.tags)):
            record.settle("skipped", "an unrelated entry has its slug; rename that one")
        elif old:
            self._revise(record, draft, old)
        elif record.kind == "profile" and (twin := self._held.same(draft)):
            self._repeat(record, draft, twin)  # `save` would not write the same text twice
        elif not self._was_removed(record, _version(record, draft)):
            self._add(record, draft)
        self._singles.add(slug)

    def _take_entry(self, record: Record) -> None:
        wanted = wanted_slug(record)
        draft, namesake = as_entry(record, wanted), self._held.by_key.get(wanted)
        if old := self._held.same(draft):
            self._repeat(record, draft, old)
        elif old := self._held.version_of(record, wanted):
            self._revise(record, draft, old)
        elif record.slug and namesake and self._ledger.wrote(_version(record, namesake)):
            self._revise(record, draft, namesake)
        elif record.origin and namesake and record.origin in namesake.why:
            record.name = namesake.slug
            record.settle("already_there", "it was folded into that entry")
        elif not self._was_removed(record, _version(record, draft)):
            draft = draft._replace(slug=self._held.free_slug(wanted))
            if namesake and record.slug:
                record.remarks.append(f"the slug {wanted} was taken")
            self._add(record, draft)

    def _was_removed(self, record: Record, identity: str) -> bool:
        if self._replace or not self._ledger.stands(identity):
            return False
        reason = "it was imported before, and edited, closed or removed since"
        record.settle("skipped", f"{reason}; --replace brings it back")
        return True

    def _add(self, record: Record, draft: Entry) -> None:
        self._held.add(draft)
        self._write(record, draft, draft)
        record.settle("added")

    def _repeat(self, record: Record, draft: Entry, old: Entry) -> None:
        self.entries[record], record.name = old, old.slug
        if old not in self._retaggings:
            self._retaggings[old] = Retagging(old)
        tags = self._retaggings[old].take(draft)
        if tags is None:
            record.settle("skipped", "the entry that says the same has no room for more tags")
        elif not tags:
            record.settle("already_there")
        elif old in self.fields:
            self.fields[old]["tags"] += tags
            record.settle("already_there", "an earlier record says the same, and got its tags")
        else:
            if old not in self._repeats:
                self._repeats[old] = {**_statement(record, old), "tags": []}
                self.batch[f"{old.kind}s"].append(self._repeats[old])
            self._repeats[old]["tags"] += tags
            record.settle("updated", "it was already there, and its tags were added")

    def _revise(self, record: Record, draft: Entry, old: Entry) -> None:
        self.entries[record], record.name = old, old.slug
        if old.digest or old.kind != draft.kind or old in self.fields:
            record.settle("skipped", "another version is in the diary; change that one by hand")
        elif self._replace or self._ledger.wrote(_version(record, old)):
            kept = [tag for tag in old.tags if not (record.origin and tag in PENDING_TAGS)]
            self._write(record, draft, old).update(replace=True, tags=[*kept, *record.tags])
            record.settle("updated", "replaced by the store's version")
        else:
            record.settle("skipped", "the diary has another version; --replace overwrites it")

    def _write(self, record: Record, draft: Entry, place: Entry) -> dict[str, Any]:
        fields = {"slug": place.slug, **_statement(record, place), "tags": list(record.tags)}
        if date := record.date or record.store_date:
            fields["date"] = date
        self.batch[f"{place.kind}s"].append(fields)
        self.identities.append(_version(record, draft))
        self.entries[record], self.fields[place], record.name = place, fields, place.slug
        return fields


def _statement(record: Record, entry: Entry) -> dict[str, Any]:
    return {"rule" if entry.kind == "lesson" else "text": record.text, "why": record.why}


def _version(record: Record, entry: Entry) -> str:
    """Identify one wording of a record. Only a file or an entity keeps its place in a store."""
    owner = record.source if record.slug else record.entity
    return f"{owner}\n{entry_identity(entry)}\n{normalised(entry.why)}"
