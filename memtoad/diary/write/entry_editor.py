"""Applying a batch to the decisions and lessons, without saying again what they already say."""

from __future__ import annotations

import re
from collections import defaultdict

from memtoad.diary.advice import needs_why, vague_slugs
from memtoad.diary.model import Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.slugs import derive_slug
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
from memtoad.diary.write.entry_file import OpenEntries, Slot
from memtoad.diary.write.identity import NearDuplicates, normalised, short_hash, status_slug
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import Date
from memtoad.text.lines import with_newline

_Claim = tuple[str, str]


def edit_entries(
    entries: OpenEntries, changes: EntryChanges, saved_on: Date, report: SaveReport, mark: Marker
) -> None:
    """Make the changes, in the order that lets each kind name what an earlier kind wrote."""
    writer = DraftWriter(entries, saved_on, report, mark)
    reversals = []
    written = []
    for draft in changes.drafts:
        # A replacement may drop the prose that reverses an entry, which still stays history.
        earlier = _stated_reversals(entries, entries.find(draft.slug))
        if slot := writer.write(draft):
            written.append(slot)
            # Prose that says so gets the same label and the same report as `reverses` does.
            stated = dict.fromkeys(earlier + _stated_reversals(entries, slot))
            slugs = [draft.reverses] if draft.reverses else list(stated)
            reversals += [(draft.at, slug, slot) for slug in slugs]
    for amendment in changes.amendments:
        if slot := amend(entries, amendment, report, mark):
            written.append(slot)
            if amendment.text or amendment.why:
                slugs = _stated_reversals(entries, slot)
                reversals += [(amendment.at, slug, slot) for slug in slugs]
    for at, slug, slot in reversals:  # afterwards, so that a draft may reverse a later one
        history.supersede(entries, at, slug, slot, report)
    for amendment in changes.amendments:
        if amendment.reverses:
            history.record_reversal(entries, amendment, report)
    for retirement in changes.retirements:
        history.retire(entries, retirement, report, mark)
    for fold in changes.folds:
        history.fold(entries, fold, report, mark)
    report.entries = [entries.read(slot) for slot in dict.fromkeys(written) if slot.content]
    report.warnings += vague_slugs(report.entries)


def _stated_reversals(entries: OpenEntries, slot: Slot | None) -> list[str]:
    if slot is None:
        return []
    # A slug that was folded into the entry leads to the entry itself.
    return [slug for slug in slot.read().reverses if entries.find(slug) not in (None, slot)]


class DraftWriter:
    """Writes the drafts of one batch."""

    def __init__(
        self, entries: OpenEntries, saved_on: Date, report: SaveReport, mark: Marker
    ) -> None:
        self._entries = entries
        self._saved_on = saved_on  # dates a new entry that gives no day
        self._report = report
        self._mark = mark
        # Entries are indexed only when a draft has to be compared with them, which may be never.
        self._unindexed = list(entries.original_slots)
        self._by_claim: dict[_Claim, list[Slot]] = defaultdict(list)
        self._similar = NearDuplicates()

    def write(self, draft: EntryDraft) -> Slot | None:
        """Return where the draft was written, or None if the diary had it already."""
        named = self._entries.find(draft.slug)
        # A slug that was folded away leads to another entry, which is not the one to replace.
        if named and draft.replace and named.read().key == draft.slug.casefold():
            return self._replace(named, draft)
        body = self._body(draft)
        slug = draft.slug or self._free_slug(draft.text, body)
        day = draft.day or self._saved_on.without_day()
        entry = parse_entry(draft.kind, f"## {slug} ({day.spelled()})\n\n{body}")
        self._update_index()
        if repeated := self._repeated(draft, entry, named):
            self._add_tags_and_pin(draft.at, repeated, entry)
            return None
        self._warn_of_no_why(entry)
        # A reversal is bound to resemble what it reverses.
        if not entry.reverses and (similar := self._similar.find(entry.statement)):
            remark = f"is close to {similar}; is one of them enough?"
            self._report.warn(entry.slug, "near_duplicate", remark)
        slot = self._entries.add(entry)
        self._unindexed.append(slot)
        self._report.record(draft.at, entry.slug, "added")
        return slot

    def _body(self, draft: EntryDraft) -> str:
        body = self._mark(compose.entry_body(draft))
        require_entry_size(body, draft.at)
        return body

    def _free_slug(self, text: str, body: str) -> str:
        slug = derive_slug(text)
        while self._entries.find(slug):
            slug += f"-{short_hash(body)}"  # a counter would give two branches the same slug
        return slug

    def _update_index(self) -> None:
        active = []
        for slot in dict.fromkeys(self._unindexed):
            entry = self._entries.read(slot)
            self._by_claim[_claim(entry)].append(slot)
            if entry.is_active:
                active.append((entry.slug, entry.statement))
        self._unindexed.clear()
        for slug, statement in reversed(active):  # oldest first, as the latest are preferred
            self._similar.add(slug, statement)

    def _repeated(self, draft: EntryDraft, entry: Entry, named: Slot | None) -> Slot | None:
        """Return the entry that the draft repeats. If its slug is taken, it has to be that one."""
        repeated = [slot for slot in self._by_claim[_claim(entry)] if _repeats(entry, slot.read())]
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
        news = ["its tags were added"] if fresh else []
        if repeat.pinned and not old.pinned:
            news.append("it was pinned")
        if news and not old.digest:
            short = ShortValues(pinned=repeat.pinned or None)
            wanted = Amendment(at, old.slug, add_tags=fresh, short=short)
            content, _ = amended(slot.editable(), old, wanted, self._mark)
            self._entries.rewrite(slot, content)
            self._report.record(at, old.slug, "updated", "; ".join(["already recorded", *news]))
        elif old.is_active:
            self._report.record(at, old.slug, "skipped", "already recorded")
        else:
            self._report.record(at, old.slug, "skipped", f"already recorded, and {old.status}")

    def _warn_of_no_why(self, entry: Entry) -> None:
        if needs_why(entry):
            self._report.warn(entry.slug, "missing_why", "has no Why.")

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
        self._unindexed.append(slot)
        self._warn_of_no_why(slot.read())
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


def _claim(entry: Entry) -> _Claim:
    """Return an entry's statement, after the group within which it can be repeated."""
    statement = normalised(entry.statement)
    if "status" in entry.tags and entry.slug == status_slug(entry.tags[0]):
        return entry.slug, statement  # it is one entity's, however many others say the same
    return entry.kind, statement


def _repeats(new: Entry, old: Entry) -> bool:
    """Say whether `new` adds nothing to `old`, unless it is tags or a pin."""
    if _claim(new) != _claim(old):  # `old` was replaced earlier in the batch
        return False
    already_reversed = {slug.casefold() for slug in (*old.reverses, *old.supersedes)}
    if any(slug.casefold() not in already_reversed for slug in new.reverses):
        return False
    for field in compose.SHORT_FIELDS:
        value = getattr(new, field.name)
        if field.distinguishes and value and value != getattr(old, field.name):
            return False
    return normalised(new.why) in normalised(old.why)
