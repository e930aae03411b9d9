"""Applying a batch to the decisions and lessons, without saying again what they already say."""

from __future__ import annotations

import re

from memtoad.diary.advice import needs_why, vague_slugs
from memtoad.diary.model import Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.slugs import derive_slug
from memtoad.diary.store import Diary
from memtoad.diary.write import compose, history
from memtoad.diary.write.amending import amend, amended
from memtoad.diary.write.batch import require_entry_size
from memtoad.diary.write.changes import (
    Amendment,
    EntryChanges,
    EntryDraft,
    Marker,
    SaveReport,
    ShortValues,
)
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.entry_file import OpenEntries, Slot
from memtoad.diary.write.identity import (
    STATUS_ENDING,
    NearDuplicates,
    normalised,
    short_hash,
    status_slug,
)
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import today
from memtoad.text.lines import with_newline

_Claim = tuple[str, str]


def edit_entries(
    diary: Diary, changes: EntryChanges, report: SaveReport, mark: Marker, *, by_slug: bool
) -> dict[str, str]:
    """Return the new text of each entry file that changes."""
    entries = OpenEntries.of(diary)
    writer = DraftWriter(entries, KnownEntries(entries), report, mark)
    reversals = []
    written = []
    for draft in changes.drafts:
        # A replacement may drop the prose that reverses an entry, which still stays history.
        earlier = _stated_reversals(entries, entries.find(draft.slug))
        if slot := writer.write(draft):
            written.append(slot)
            slugs = [draft.reverses]
            if not draft.reverses:  # prose that says so gets the same label and the same report
                slugs = list(dict.fromkeys(earlier + _stated_reversals(entries, slot)))
            for slug in slugs:
                reversals.append((draft.at, slug, slot))
    for amendment in changes.amendments:
        if slot := amend(entries, amendment, report, mark):
            written.append(slot)
            if amendment.text or amendment.why:
                for slug in _stated_reversals(entries, slot):
                    reversals.append((amendment.at, slug, slot))
    for at, slug, slot in reversals:  # afterwards, so that a draft may reverse a later one
        history.supersede(entries, at, slug, slot, report)
    for amendment in changes.amendments:
        if amendment.reverses:
            history.record_reversal(entries, amendment, report)
    for retirement in changes.retirements:
        history.retire(entries, retirement, report, mark)
    for fold in changes.folds:
        history.fold(entries, fold, report, mark)
    standing = [entries.read(slot) for slot in dict.fromkeys(written) if slot.content]
    report.entries = standing
    report.warnings += vague_slugs(standing)
    return entries.changed_texts(by_slug=by_slug)


def _stated_reversals(entries: OpenEntries, slot: Slot | None) -> list[str]:
    if slot is None:
        return []
    # A slug that was folded into the entry leads to the entry itself.
    return [slug for slug in slot.read().reverses if entries.find(slug) not in (None, slot)]


class DraftWriter:
    """Writes the drafts of one batch."""

    def __init__(
        self, entries: OpenEntries, precedents: KnownEntries, report: SaveReport, mark: Marker
    ) -> None:
        self._entries = entries
        self._precedents = precedents
        self._report = report
        self._mark = mark

    def write(self, draft: EntryDraft) -> Slot | None:
        """Return where the draft was written, or None if the diary had it already."""
        named = self._entries.find(draft.slug)
        # A slug that was folded away leads to another entry, which is not the one to replace.
        if named and draft.replace and named.read().key == draft.slug.casefold():
            return self._replace(named, draft)
        entry = self._composed(draft)
        if repeated := self._repeated(draft, entry, named):
            self._add_tags_and_pin(draft.at, repeated, entry)
            return None
        self._warn_of_gaps(entry)
        slot = self._entries.add(entry)
        self._precedents.remember(slot)
        self._report.record(draft.at, entry.slug, "added")
        return slot

    def _body(self, draft: EntryDraft) -> str:
        body = self._mark(compose.entry_body(draft))
        require_entry_size(body, draft.at)
        return body

    def _composed(self, draft: EntryDraft) -> Entry:
        body = self._body(draft)
        slug = draft.slug or self._free_slug(draft.text, body)
        day = draft.day or (draft.saved_on or today()).without_day()
        return parse_entry(draft.kind, f"## {slug} ({day.spelled()})\n\n{body}")

    def _free_slug(self, text: str, body: str) -> str:
        slug = derive_slug(text)
        while self._entries.find(slug):
            slug += f"-{short_hash(body)}"  # a counter would give two branches the same slug
        return slug

    def _repeated(self, draft: EntryDraft, entry: Entry, named: Slot | None) -> Slot | None:
        """Return the entry that the draft repeats. If its slug is taken, it has to be that one."""
        repeated = self._precedents.repeated_by(entry)
        if named in repeated:
            return named
        if named:
            raise MemtoadError(
                "slug_exists",
                f"{draft.at}: '{draft.slug}' already exists with different text "
                f"({self._entries.place(draft.slug)}). "
                'Choose another slug, or add "replace": true to rewrite it.',
            )
        if draft.slug:  # a new name for old history brings it back into force
            repeated = [slot for slot in repeated if self._entries.read(slot).is_active]
        return next(iter(repeated), None)

    def _add_tags_and_pin(self, at: str, slot: Slot, repeat: Entry) -> None:
        old = self._entries.read(slot)
        known = {tag.casefold() for tag in old.tags}
        fresh = [tag for tag in repeat.tags if tag.casefold() not in known]
        wanted = Amendment(at, old.slug, add_tags=fresh)
        news = ["its tags were added"] if fresh else []
        if repeat.pinned and not old.pinned:
            wanted = wanted._replace(short=ShortValues(pinned=True))
            news.append("it was pinned")
        if news and not old.digest:
            content, _ = amended(slot.editable(), old, wanted, self._mark)
            self._entries.rewrite(slot, content)
            self._report.record(at, old.slug, "updated", "; ".join(["already recorded", *news]))
        elif old.is_active:
            self._report.record(at, old.slug, "skipped", "already recorded")
        else:
            self._report.record(at, old.slug, "skipped", f"already recorded, and {old.status}")

    def _warn_of_gaps(self, entry: Entry) -> None:
        warn = self._report.warn
        if needs_why(entry):
            warn(entry.slug, "missing_why", "has no Why.")
        # A reversal is bound to resemble what it reverses.
        if not entry.reverses and (similar := self._precedents.close_to(entry)):
            warn(entry.slug, "near_duplicate", f"is close to {similar}; is one of them enough?")

    def _replace(self, slot: Slot, draft: EntryDraft) -> Slot | None:
        old = slot.read()
        if old.kind != draft.kind:
            raise MemtoadError(
                "slug_exists", f"{draft.at}: '{old.slug}' is a {old.kind}. Choose another slug."
            )
        if draft.why is None:  # read apart from any text that merely follows the entry
            draft = draft._replace(why=parse_entry(old.kind, slot.editable()).why)
        body = self._body(_completed(draft, old))
        heading, old_body = markdown.split_heading(slot.editable())
        redated = bool(draft.day) and draft.day != old.day
        if _compact(old_body) == _compact(body) and not redated:
            self._report.record(draft.at, old.slug, "skipped", "already recorded")
            return None
        if redated and old.date:  # from the right, since the slug may hold the date too
            heading = draft.day.spelled().join(heading.rsplit(old.date, 1))
        self._entries.rewrite(slot, f"{heading}\n\n{body}")
        self._precedents.remember(slot)
        if needs_why(slot.read()):
            self._report.warn(old.slug, "missing_why", "has no Why.")
        self._report.record(draft.at, old.slug, "updated", "replaced")
        return slot


def _compact(body: str) -> str:
    """Whether fields stand on adjacent lines or apart makes no other entry."""
    return re.sub(rf"\n\n(?={markdown.FIELD})", "\n", with_newline(body).strip())


def _completed(draft: EntryDraft, old: Entry) -> EntryDraft:
    """Fill in the short fields and the reversal that a replacement leaves unsaid."""
    unsaid = [name for name, value in draft.short._asdict().items() if value is None]
    kept = {name: getattr(old, name) for name in unsaid}
    draft = draft._replace(short=draft.short._replace(**kept))
    if old.reverses and not draft.reverses:
        draft = draft._replace(reverses=old.reverses[0])
    return draft


class KnownEntries:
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
