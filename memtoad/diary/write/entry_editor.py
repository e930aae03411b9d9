"""Applying a batch to the decisions and lessons."""

from __future__ import annotations

from memtoad.diary.advice import vague_slugs
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write import history
from memtoad.diary.write.amending import amend
from memtoad.diary.write.changes import EntryChanges, Marker
from memtoad.diary.write.drafts import DraftWriter
from memtoad.diary.write.entry_file import Slot
from memtoad.diary.write.open_entries import OpenEntries
from memtoad.diary.write.precedents import Precedents
from memtoad.diary.write.report import Report


def edit_entries(
    diary: Diary, changes: EntryChanges, report: Report, mark: Marker, *, by_slug: bool
) -> dict[str, str]:
    """Return the new text of each entry file that changes."""
    entries = OpenEntries.of(diary)
    writer = DraftWriter(entries, Precedents(entries), report, mark)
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
    _warn_of_entries(standing, report)
    return entries.changed_texts(by_slug=by_slug)


def _warn_of_entries(written: list[Entry], report: Report) -> None:
    for entry in written:
        if entry.forbid and not entry.applies_to:
            report.warn(entry.slug, "idle_guard", "guards nothing until it has applies_to.")
    report.warnings += vague_slugs(written)


def _stated_reversals(entries: OpenEntries, slot: Slot | None) -> list[str]:
    if slot is None:
        return []
    # A slug that was folded into the entry leads to the entry itself.
    return [slug for slug in slot.read().reverses if entries.find(slug) not in (None, slot)]
