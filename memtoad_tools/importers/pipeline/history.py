"""Adding to a batch the labels of records that no longer apply."""

import dataclasses

from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad_tools.importers.pipeline.import_batch import ImportBatch
from memtoad_tools.importers.pipeline.placement import Destination
from memtoad_tools.importers.records import Record

_SPARE_BYTES = 1024  # for one more reversal, and the entry's labels and tags


def label_history(batch: ImportBatch, destinations: dict[Record, Destination]) -> None:
    """Mark each ended record's entry as superseded or retired, unless it already is."""
    for record, old in destinations.items():
        if not old.entry.is_active or old.entry.digest:  # `save` never edits a digest
            continue
        new = destinations.get(record.successor) if record.successor else None
        # Two records that say the same share one entry, which cannot supersede itself.
        superseded = record.successor is not None and new is not old
        if superseded and new and _add_reversal(batch, new, old.entry.slug):
            label = f"superseded by {new.entry.slug}"
        elif superseded or record.retired:
            reason = _retirement_reason(record, new)
            batch.retirements.append((old.entry.slug, reason))
            label = f"retired: {reason}"
        else:
            continue
        record.settle("added" if record.outcome == "added" else "updated", label)


def _retirement_reason(record: Record, successor: Destination | None) -> str:
    if record.retired:
        return record.retired
    if successor:
        return f"superseded by {successor.entry.slug}"
    return "superseded"


def _add_reversal(batch: ImportBatch, new: Destination, old_slug: str) -> bool:
    """Have `new` reverse an entry, if the batch writes `new` and it has room to say so."""
    written = new.written
    if written is None:
        return False
    if len(f"{written.text}{written.why}".encode()) > ENTRY_LIMIT - _SPARE_BYTES:
        return False
    if written.reverses:
        # An item of the batch reverses one entry, so each further one rewrites the item before.
        earlier_reversal = "\n\n" + compose.REVERSAL.format(written.reverses)
        written = dataclasses.replace(written, replace=True)
        if written.why:
            written.why += earlier_reversal
        else:
            written.text += earlier_reversal
        batch.entries.append(written)
        new.written = written
    written.reverses = old_slug
    return True
