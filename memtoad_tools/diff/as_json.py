"""A range's diff for programs. Nothing is cut, and entries have the fields that `list` gives."""

from memtoad.diary.guard_losses import GuardLoss
from memtoad_tools.diff.applicable import Applicable
from memtoad_tools.diff.collect import RangeDiff
from memtoad_tools.diff.entries import Changed, NewGuard


def as_json(diff: RangeDiff) -> dict[str, object]:
    """Return every list, empty or not."""
    entries = diff.entries
    return {
        "range": diff.span._asdict(),
        "added": [entry.published() for entry in entries.added],
        "changed": [_changed(changed) for changed in entries.changed],
        "renamed": [{**new.published(), "old_slug": old.slug} for old, new in entries.renamed],
        "reversed": [entry.published() for entry in entries.reversed],
        "retired": [entry.published() for entry in entries.retired],
        "restored": [entry.published() for entry in entries.restored],
        "folded": [{**old.published(), "into": new.slug} for old, new in entries.folded],
        "deleted": [entry.published() for entry in entries.deleted],
        "unpinned": [entry.published() for entry in entries.unpinned],
        "guards_added": [_new_guard(guard) for guard in entries.guards_added],
        "guards_weakened": [_loss(loss) for loss in entries.guards_weakened],
        "exceptions": [waiver._asdict() for waiver in diff.waivers],
        "applicable": [_applicable(applicable) for applicable in diff.applicable],
        "runs_changed": [change._asdict() for change in diff.runs_changed],
        "notes": diff.notes,
    }


def _changed(changed: Changed) -> dict[str, object]:
    return {**changed.entry.published(), "changes": [field._asdict() for field in changed.fields]}


def _new_guard(guard: NewGuard) -> dict[str, object]:
    return {**guard.entry.published(), "field": guard.field, "pattern": guard.pattern}


def _loss(loss: GuardLoss) -> dict[str, object]:
    return {
        **loss.before.published(),
        "how": loss.kind,
        "field": loss.field,
        "old": loss.old,
        "new": loss.new,
    }


def _applicable(applicable: Applicable) -> dict[str, object]:
    entry, files, only_cites = applicable
    return {**entry.published(), "files": files, "only_cites": only_cites}
