"""Adding to a plan the labels of records that no longer apply."""

from memtoad.diary.model import Entry
from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad_tools.importers.plan import Plan
from memtoad_tools.importers.records import Record


def label_history(plan: Plan, records: list[Record]) -> None:
    """Mark each ended record's entry as superseded or retired, unless it already is."""
    for record in records:
        old = plan.entries.get(record)
        if not old or old.status != "active" or old.digest:
            continue
        new = plan.entries.get(record.successor) if record.successor else None
        if new and new is not old and _reverse(plan, old, new):
            label = f"superseded by {new.slug}"
        elif record.retired or (record.successor and new is not old):
            reason = record.retired or (f"superseded by {new.slug}" if new else "superseded")
            plan.batch["retire"].append({"slug": old.slug, "reason": reason})
            label = f"retired: {reason}"
        else:
            continue
        record.settle("added" if record.outcome == "added" else "updated", label)


def _reverse(plan: Plan, old: Entry, new: Entry) -> bool:
    """Have `new` reverse `old`, if the batch writes `new` and it has room to say so."""
    fields = plan.fields.get(new)
    if fields is None or len(f"{fields['text']}{fields['why']}".encode()) > ENTRY_LIMIT - 1024:
        return False
    if earlier := fields.get("reverses"):
        # An item of the batch reverses one entry, so each further one rewrites the item before.
        name = "why" if fields["why"] else "text"
        said = f"{fields[name]}\n\n{compose.REVERSAL.format(earlier)}"
        fields = plan.fields[new] = {**fields, name: said, "replace": True}
        plan.batch["decisions"].append(fields)
    fields["reverses"] = old.slug
    return True
