"""The three ways in which an entry becomes history: superseded, retired or folded."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.diary.read import fields
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.read.headings import read_heading
from memtoad.diary.write import compose
from memtoad.diary.write.amending import with_longer_why
from memtoad.diary.write.batch import require_entry_size
from memtoad.diary.write.changes import Amendment, Fold, Marker, Retirement, SaveReport
from memtoad.diary.write.entry_file import OpenEntries, Slot
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import MONTHS
from memtoad.text.lines import one_line

_POINTER_LINE = r"(?im)^[ *_]*superseded by \(→ [^)]*\)[.*]*$"


def supersede(
    entries: OpenEntries, at: str, slug: str, successor: Slot, report: SaveReport
) -> None:
    """Label the entry that `slug` names as superseded."""
    slot = entries.get(slug)
    if slot is successor:
        raise MemtoadError("invalid_batch", f"{at} reverses itself. Name the older entry.")
    old = entries.read(slot)
    new = entries.read(successor)
    if old.superseded_by and entries.find(old.superseded_by) is not successor:
        report.warn(
            old.slug,
            "double_reversal",
            f"was already superseded by {old.superseded_by}, "
            f"which {new.slug} may have to reverse instead.",
        )
    elif not old.digest and not read_heading(slot.content).superseded:
        label = f"superseded by {new.slug}"
        entries.rewrite(slot, compose.with_label(slot.editable(), label))
        report.record(f"{at}.reverses", old.slug, "updated", label)


def record_reversal(entries: OpenEntries, wanted: Amendment, report: SaveReport) -> None:
    """Label an entry as superseded by another that was already there."""
    successor = entries.get(wanted.slug)
    reversed_slot = entries.get(wanted.reverses)
    new = entries.read(successor)
    old = entries.read(reversed_slot)
    if entries.find(old.superseded_by or "") is successor:
        report.record(wanted.at, old.slug, "skipped", f"already superseded by {new.slug}")
        return
    if not old.superseded_by and read_heading(reversed_slot.content).superseded:
        reason = "already labelled superseded; add its successor to the heading by hand"
        report.record(wanted.at, old.slug, "skipped", reason)
        return
    if not new.is_active:  # two entries that reversed each other would leave no rule
        raise MemtoadError(
            "invalid_batch", f"{wanted.at}: {new.slug} is {new.status}. Name the entry that holds."
        )
    reversed_slot.editable()  # refuses a digest, which cannot take the label
    supersede(entries, wanted.at, wanted.reverses, successor, report)


def retire(entries: OpenEntries, wanted: Retirement, report: SaveReport, mark: Marker) -> None:
    """Label an entry as retired."""
    slot = entries.get(wanted.slug)
    entry = entries.read(slot)
    if entry.key != wanted.slug.casefold():
        # The diary does not tell a rename from a fold, after which the entry is another rule.
        reason = f"this slug leads to {entry.slug}; retire that one if it no longer applies"
        report.record(wanted.at, wanted.slug, "skipped", reason)
    elif entry.retired is not None:
        report.record(wanted.at, entry.slug, "skipped", "already retired")
    else:
        label = f"retired {MONTHS[wanted.day.month - 1][:3]} {wanted.day.year}"
        # A round bracket would close the one that holds the heading's labels.
        if reason := one_line(wanted.reason).replace("(", "[").replace(")", "]"):
            label += f": {reason}"
        heading, body = markdown.split_heading(compose.with_label(slot.editable(), label))
        entries.rewrite(slot, mark(heading) + body)
        report.record(wanted.at, entry.slug, "updated", "retired")


def fold(entries: OpenEntries, wanted: Fold, report: SaveReport, mark: Marker) -> None:
    """Move a reversed entry into the one that reverses it."""
    source = entries.get(wanted.slug)
    target = entries.get(wanted.into)
    if source is target:
        report.record(wanted.at, wanted.slug, "skipped", "already folded")
        return
    old = entries.read(source)
    new = entries.read(target)
    if entries.find(old.superseded_by or "") is not target or old.kind != new.kind:
        raise MemtoadError(
            "not_reversed",
            f"{wanted.at}: {new.slug} does not reverse {old.slug}. `tidy` lists the pairs to fold.",
        )
    moving = parse_entry(old.kind, source.editable())  # text that merely follows it stays in place
    content = folded(target.editable(), moving, wanted.clause)
    require_entry_size(content, wanted.at)
    entries.rewrite(target, mark(content))
    entries.remove(source, heir=target)
    report.record(wanted.at, new.slug, "updated", f"{old.slug} was folded into it")


def folded(new: str, old: Entry, clause: str | None = None) -> str:
    """Return entry `new` with `old`, or a clause that sums it up, in its Why and its heading."""
    history = _as_prose(old)
    if clause is not None:
        history = markdown.escape(clause)
    source = old.slug
    if old.date:
        source += f", {old.date}"
    paragraph = markdown.hang(f"Before that ({source}):", history.strip())
    new = new.replace(" " + compose.REVERSAL.format(old.slug), "", 1)  # the heading says it
    heading, body = markdown.split_heading(new)
    body = with_longer_why(body, paragraph)
    return compose.with_former_slugs(heading + body, [old.slug, *old.supersedes])


def _as_prose(old: Entry) -> str:
    """Return a body without labels, which would become fields of the entry that takes it in."""
    body = re.sub(_POINTER_LINE, "", old.body)
    labels = fields.labels(markdown.mask(body))
    for label in reversed(labels):  # from the end, so that the offsets stay true
        body = f"{body[: label.start()]}Its {fields.name_of(label)}:{body[label.end() :]}"
    return body
