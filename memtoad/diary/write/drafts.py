"""Turning a draft into a new entry, a replacement, or nothing because it is already recorded."""

from __future__ import annotations

import re

from memtoad.diary.advice import needs_why
from memtoad.diary.model import Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.write import compose
from memtoad.diary.write.amending import amended
from memtoad.diary.write.batch import require_entry_size
from memtoad.diary.write.changes import Amendment, Draft, Marker, ShortValues
from memtoad.diary.write.entry_file import Slot
from memtoad.diary.write.identity import short_hash
from memtoad.diary.write.naming import derive_slug
from memtoad.diary.write.open_entries import OpenEntries
from memtoad.diary.write.precedents import Precedents
from memtoad.diary.write.report import Report
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import today
from memtoad.text.lines import with_newline


class DraftWriter:
    """Writes the drafts of one batch."""

    def __init__(
        self, entries: OpenEntries, precedents: Precedents, report: Report, mark: Marker
    ) -> None:
        self._entries = entries
        self._precedents = precedents
        self._report = report
        self._mark = mark

    def write(self, draft: Draft) -> Slot | None:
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

    def _body(self, draft: Draft) -> str:
        body = self._mark(compose.entry_body(draft))
        require_entry_size(body, draft.at)
        return body

    def _composed(self, draft: Draft) -> Entry:
        body = self._body(draft)
        slug = draft.slug or self._free_slug(draft.text, body)
        day = draft.day or (draft.saved_on or today()).without_day()
        return parse_entry(draft.kind, f"## {slug} ({day.spelled()})\n\n{body}")

    def _free_slug(self, text: str, body: str) -> str:
        slug = derive_slug(text)
        while self._entries.find(slug):
            slug += f"-{short_hash(body)}"  # a counter would give two branches the same slug
        return slug

    def _repeated(self, draft: Draft, entry: Entry, named: Slot | None) -> Slot | None:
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

    def _replace(self, slot: Slot, draft: Draft) -> Slot | None:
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


def _completed(draft: Draft, old: Entry) -> Draft:
    """Fill in the short fields and the reversal that a replacement leaves unsaid."""
    unsaid = [name for name, value in draft.short._asdict().items() if value is None]
    kept = {name: getattr(old, name) for name in unsaid}
    draft = draft._replace(short=draft.short._replace(**kept))
    if old.reverses and not draft.reverses:
        draft = draft._replace(reverses=old.reverses[0])
    return draft
