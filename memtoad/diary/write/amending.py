"""Changing single fields of an entry, or its slug."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memtoad.diary.model import Entry
from memtoad.diary.read.entries import is_entry, parse_entry
from memtoad.diary.read.headings import heading_parts
from memtoad.diary.write import compose, field_edits
from memtoad.diary.write.batch import BatchError, require_entry_size
from memtoad.diary.write.changes import Amendment, Marker
from memtoad.diary.write.entry_file import Slot
from memtoad.diary.write.open_entries import OpenEntries
from memtoad.diary.write.report import Report
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import one_line


def amend(entries: OpenEntries, wanted: Amendment, report: Report, mark: Marker) -> Slot | None:
    """Apply an amendment. Return the entry, or None if it was as wanted already."""
    slot = entries.get(wanted.slug)
    old = entries.read(slot)
    if old.key not in (wanted.slug.casefold(), wanted.rename.casefold()):
        # A slug that was folded away named another rule than the one that it leads to.
        raise MemtoadError(
            "not_found", f"{wanted.at}: '{wanted.slug}' leads to {old.slug}. Amend it by that slug."
        )
    content, changes = amended(slot.editable(), old, wanted, mark)
    if wanted.rename and wanted.rename != old.slug:
        _require_renameable(entries, old, wanted)
        content = _renamed(content, old, wanted)
        changes.append(f"renamed from {old.slug}")
    if not changes:
        if not wanted.reverses:  # which changes another entry, and is reported there
            report.record(wanted.at, old.slug, "skipped", "unchanged")
        return None
    entries.rewrite(slot, content)
    report.record(wanted.at, slot.read().slug, "updated", ", ".join(changes))
    return slot


def amended(content: str, old: Entry, wanted: Amendment, mark: Marker) -> tuple[str, list[str]]:
    """Return an entry's text with the wanted fields, and what changed in it."""
    heading, body = markdown.split_heading(content)
    before = body
    changes = []
    for name, edit in (("text", _with_text), ("why", _with_why)):
        edited = edit(body, old, wanted, mark)
        if edited != body:
            changes.append(f"{name} changed")
        body = edited
    short = wanted.short._replace(tags=_all_tags(old, wanted))
    for field in compose.SHORT_FIELDS:
        value = getattr(short, field.name)
        if value is None or field.written(value) == field.written(getattr(old, field.name)):
            continue
        if field.name == "tags" and wanted.short.tags is None:
            body = field_edits.with_more_tags(body, mark(field.written(value[len(old.tags) :])))
        else:
            body = field_edits.with_short_field(body, field.label, mark(field.written(value)))
        changes.append(f"{field.name} changed")
    if body != before:
        require_entry_size(body.strip(), wanted.at)
        _require_as_wanted(content, heading + body, old, wanted._replace(short=short))
    return heading + body, changes


def _all_tags(old: Entry, wanted: Amendment) -> Sequence[str] | None:
    if not wanted.add_tags:
        return wanted.short.tags
    tags = list(old.tags if wanted.short.tags is None else wanted.short.tags)
    known = {tag.strip().casefold() for tag in tags}
    for tag in wanted.add_tags:
        if tag.strip().casefold() not in known:
            known.add(tag.strip().casefold())
            tags.append(tag)
    return tags


def _with_text(body: str, old: Entry, wanted: Amendment, mark: Marker) -> str:
    if wanted.text is None or _as_read(wanted.text) == old.statement:
        return body
    label = "Rule" if old.kind == "lesson" else ""
    value = mark(markdown.escape(wanted.text))
    lost = _lost_reversals(body, field_edits.with_statement(body, label, value), old)
    return field_edits.with_statement(body, label, "\n\n".join([value, *lost]))


def _with_why(body: str, old: Entry, wanted: Amendment, mark: Marker) -> str:
    if wanted.why is None or _as_read(wanted.why) == old.why:
        return body
    value = mark(markdown.escape(wanted.why))
    lost = _lost_reversals(body, field_edits.with_why(body, value), old)
    return field_edits.with_why(body, "\n\n".join([value, *lost]).strip())


def _as_read(text: str) -> str:
    return markdown.plain(markdown.escape(text))


def _lost_reversals(body: str, edited: str, old: Entry) -> list[str]:
    """Return the sentences without which an edit would bring a reversed entry back into force."""
    stated = parse_entry(old.kind, f"## draft{body}").reverses
    kept = parse_entry(old.kind, f"## draft{edited}").reverses
    return [compose.REVERSAL.format(slug) for slug in stated if slug not in kept]


def _require_as_wanted(before: str, after: str, old: Entry, wanted: Amendment) -> None:
    """Read the result back, since a hand-written layout can give an edit another meaning."""
    was = parse_entry(old.kind, before)
    new = parse_entry(old.kind, after)
    for field in compose.SHORT_FIELDS:
        value = getattr(wanted.short, field.name)
        read = field.written(getattr(new, field.name))
        untouched = field.written(getattr(was, field.name))
        if read != (untouched if value is None else field.written(value)):
            raise _unamendable(wanted, field.name)
    for name, given, read in (("text", wanted.text, new.statement), ("why", wanted.why, new.why)):
        if given and not one_line(read).startswith(one_line(_as_read(given))):
            raise _unamendable(wanted, name)


def _unamendable(wanted: Amendment, name: str) -> BatchError:
    return BatchError(
        "invalid_batch",
        wanted.at,
        f"changes the {name} of {wanted.slug}, which would not read back as intended because of "
        'how the entry is laid out. Edit it by hand, or rewrite it with "replace": true.',
    )


def _require_renameable(entries: OpenEntries, old: Entry, wanted: Amendment) -> None:
    if not old.is_active:  # other entries say by its slug that it is history
        raise MemtoadError(
            "invalid_batch", f"{wanted.at}: {old.slug} is {old.status}, and history keeps its slug."
        )
    if wanted.rename.casefold() != old.key and entries.find(wanted.rename):
        raise MemtoadError(
            "slug_exists", f"{wanted.at}: '{wanted.rename}' is taken. Choose another slug."
        )


def _renamed(content: str, old: Entry, wanted: Amendment) -> str:
    """The old slug stays in the heading as a folded one does, and so still leads here."""
    heading, body = markdown.split_heading(content)
    name, _ = heading_parts(heading)
    spelled = r"\s+".join(map(re.escape, name.split()))
    content = re.sub(spelled, wanted.rename, heading, count=1) + body
    if wanted.rename.casefold() != old.key:
        content = compose.with_former_slugs(content, [old.slug])
    new = parse_entry(old.kind, content)
    leads_here = old.key in map(str.casefold, [new.slug, *new.supersedes])
    if not (is_entry(content) and new.slug == wanted.rename and leads_here):
        raise _unamendable(wanted, "slug")
    return content
