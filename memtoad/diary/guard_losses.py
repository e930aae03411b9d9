"""The ways in which one diary's guards block less than another's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.text import globs
from memtoad.text.lines import counted

LossKind = Literal[
    "deleted",
    "retired",
    "superseded",
    "pattern_removed",
    "pattern_changed",
    "paths_narrowed",
    "files_moved",
]
GuardField = Literal["Forbid", "Forbid command", "Applies to"]
_LISTED = 10  # a host cuts a long message short


class GuardLoss(NamedTuple):
    """One way in which an entry blocks less than it did."""

    kind: LossKind
    before: Entry
    after: Entry | None  # the same entry, or the one that it was folded into
    field: GuardField | None = None  # None where the whole entry is concerned
    old: str = ""
    new: str = ""  # the field's value, the slug of the successor, or where a file went

    def describe(self) -> str:
        """Say what happened, as a clause without a full stop."""
        slug = self.before.slug
        if self.kind == "superseded":
            return f"the guard {slug} is superseded by {self.new}"
        if self.kind == "files_moved":
            return f"the guard {slug} stops covering `{self.old}`, which moves to `{self.new}`"
        if self.field is None:
            return f"the guard {slug} is {self.kind}"
        if not self.new:
            return f"the guard {slug} loses its {self.field} field, `{self.old}`"
        verb = "narrows" if self.kind == "paths_narrowed" else "changes"
        return f"the guard {slug} {verb} its {self.field} from `{self.old}` to `{self.new}`"


def guard_losses(before: Diary, after: Diary, renames: Mapping[str, str]) -> list[GuardLoss]:
    """Compare two diaries. Any change of a pattern counts, since none can be shown harmless."""
    losses = []
    for old in before.entries:
        if old.is_active and (old.forbid or old.forbid_command):
            new = counterpart(old, after)
            losses += _losses_of(old, new) or _files_moved_away(old, new, renames)
    return losses


def counterpart(old: Entry, after: Diary) -> Entry | None:
    """Return what became of a guard's entry. A slug that was changed by hand leads nowhere."""
    named = after.by_key.get(old.key)
    if named and _has_same_guard(old, named):
        return named
    for new in after.entries:
        # Two entries may share a slug, which then names only one of them.
        if _has_same_guard(old, new) and (named is None or new.key == old.key):
            return new
    return named


def listed(losses: list[GuardLoss]) -> str:
    """Describe the first few losses, as a clause without a full stop."""
    clauses = [loss.describe() for loss in losses[:_LISTED]]
    if len(losses) > _LISTED:
        clauses.append(f"and {counted(len(losses) - _LISTED, 'more such change')}")
    return "; ".join(clauses)


def _has_same_guard(old: Entry, new: Entry) -> bool:
    guard = (old.forbid, old.forbid_command, old.applies_to)
    return new.is_active and (new.forbid, new.forbid_command, new.applies_to) == guard


def _files_moved_away(old: Entry, new: Entry | None, renames: Mapping[str, str]) -> list[GuardLoss]:
    """Name the first file that moves out from under a guard which is otherwise whole."""
    if not (new and old.forbid):
        return []
    for was, now in renames.items():
        if globs.covers(old.applies_to, was) and not globs.covers(new.applies_to, now):
            return [GuardLoss("files_moved", old, new, "Applies to", was, now)]
    return []


def _losses_of(old: Entry, new: Entry | None) -> list[GuardLoss]:
    if new is None:
        return [GuardLoss("deleted", old, None)]
    # After a rename the same patterns stand under another slug, and are compared as usual.
    has_same_patterns = (new.forbid, new.forbid_command) == (old.forbid, old.forbid_command)
    if new.key != old.key and not has_same_patterns:
        return [GuardLoss("superseded", old, new, new=new.slug)]
    if new.status == "superseded":
        return [GuardLoss("superseded", old, new, new=new.superseded_by or "another entry")]
    if new.status == "retired":
        return [GuardLoss("retired", old, new)]
    losses = []
    patterns: list[tuple[GuardField, str, str]] = [
        ("Forbid", old.forbid, new.forbid),
        ("Forbid command", old.forbid_command, new.forbid_command),
    ]
    for field, was, now in patterns:
        if was and was != now:
            kind: LossKind = "pattern_changed" if now else "pattern_removed"
            losses.append(GuardLoss(kind, old, new, field, was, now))
    if old.forbid and new.forbid and _is_narrowed(old.applies_to, new.applies_to):
        was = ", ".join(old.applies_to)
        now = ", ".join(new.applies_to)
        losses.append(GuardLoss("paths_narrowed", old, new, "Applies to", was, now))
    return losses


def _is_narrowed(old: list[str], new: list[str]) -> bool:
    """Look for a path that only the old list covers, among examples of each pattern."""
    if old == new:
        return False
    for pattern in old + new:
        for path in _examples(pattern.removeprefix("!")):
            if globs.covers(old, path) and not globs.covers(new, path):
                return True
    return False


def _examples(pattern: str) -> list[str]:
    examples = []
    for form in globs.expand_braces(pattern):
        form = re.sub(r"\[[!^][^\]]*\]", "_", form.strip("/"))
        form = re.sub(r"\[(.)[^\]]*\]", r"\1", form)
        for folders in ("", "_/_/"):
            path = re.sub(r"\*+|\?", "_", form.replace("**/", folders))
            # A pattern may match at any depth, and may name a folder.
            examples += [path, f"_/{path}", f"{path}/_"]
    return examples
