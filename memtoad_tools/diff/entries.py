"""What happened to the entries and their guards between two diaries."""

from dataclasses import dataclass, field
from typing import NamedTuple

from memtoad.diary.guard_losses import GuardField, GuardLoss, counterpart
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad_tools.diff.fields import FieldChange, field_changes
from memtoad_tools.diff.pairing import Pair, pair_entries


class Changed(NamedTuple):
    """An entry as it ends up, and the fields that differ."""

    entry: Entry
    fields: list[FieldChange]


class NewGuard(NamedTuple):
    """A pattern that comes into force."""

    entry: Entry
    field: GuardField
    pattern: str


@dataclass
class EntryDiff:
    """An entry may be in several lists. It is given as it ends up, or as it was if it is gone."""

    added: list[Entry] = field(default_factory=list)
    changed: list[Changed] = field(default_factory=list)
    renamed: list[Pair] = field(default_factory=list)
    reversed: list[Entry] = field(default_factory=list)
    retired: list[Entry] = field(default_factory=list)
    restored: list[Entry] = field(default_factory=list)
    folded: list[Pair] = field(default_factory=list)  # each with the entry that took it in
    deleted: list[Entry] = field(default_factory=list)
    unpinned: list[Entry] = field(default_factory=list)
    guards_added: list[NewGuard] = field(default_factory=list)
    guards_weakened: list[GuardLoss] = field(default_factory=list)


def compare(before: Diary, after: Diary, losses: list[GuardLoss]) -> EntryDiff:
    """Compare two diaries' decisions and lessons, given what their guards lost."""
    pairing = pair_entries(before.entries, after.entries)
    diff = EntryDiff(added=pairing.only_new, guards_weakened=losses)
    for new in pairing.only_new:
        diff.guards_added += _guards_of(new)
    for pair in pairing.pairs:
        _record_kept(diff, pair, after)
    for old in pairing.only_old:
        _record_gone(diff, old, after)
    return diff


def _record_kept(diff: EntryDiff, pair: Pair, after: Diary) -> None:
    old, new = pair
    if old.slug != new.slug:
        diff.renamed.append(pair)
    if fields := field_changes(old, new, after):
        diff.changed.append(Changed(new, fields))
    if old.status != new.status:
        by_status = {"superseded": diff.reversed, "retired": diff.retired, "active": diff.restored}
        by_status[new.status].append(new)
    if _is_pinned(old) and not _is_pinned(new):
        diff.unpinned.append(new)
    guarded = []
    if counterpart(old, after):  # otherwise its guard counts as deleted, and so as new here
        guarded = [guard.field for guard in _guards_of(old)]
    diff.guards_added += [guard for guard in _guards_of(new) if guard.field not in guarded]


def _record_gone(diff: EntryDiff, old: Entry, after: Diary) -> None:
    heir = after.by_key.get(old.key)
    if heir is None or heir.key == old.key:  # the latter shared its slug with the one that went
        diff.deleted.append(old)
    else:
        diff.folded.append(Pair(old, heir))
        if old.is_active:
            diff.reversed.append(old._replace(status="superseded", superseded_by=heir.slug))
    if _is_pinned(old):
        diff.unpinned.append(old)


def _is_pinned(entry: Entry) -> bool:
    return entry.pinned and entry.is_active


def _guards_of(entry: Entry) -> list[NewGuard]:
    guards = []
    if entry.is_active and entry.forbid and entry.applies_to:
        guards.append(NewGuard(entry, "Forbid", entry.forbid))
    if entry.is_active and entry.forbid_command:
        guards.append(NewGuard(entry, "Forbid command", entry.forbid_command))
    return guards
