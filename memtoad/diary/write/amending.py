"""Changing single fields of an entry, or its slug, and no other byte of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind
from memtoad.diary.read import fields
from memtoad.diary.read.entries import is_entry, parse_entry
from memtoad.diary.read.headings import heading_parts
from memtoad.diary.write import compose
from memtoad.diary.write.batch import BatchError, require_entry_size
from memtoad.diary.write.changes import Amendment, Marker, SaveReport
from memtoad.diary.write.entry_file import OpenEntries, Slot
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import newline_of, one_line, with_newline

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_LINE_END = re.compile(r"[\r\n]")
# The reader takes these for more of the statement or the Why, but their author did not: a label
# that is none of ours, a subheading, a comment, folded history, the pointer to a successor and the
# later parts of a decision record.
_OWN_PART = re.compile(
    r"(?im)^(?:\*\*[^*\n]{1,60}(?::\*\*|\*\*:)|#+ [^\r\n]*|<!--|Before that \([^)\n]*\):"
    r"|[*_]*superseded by\b|(?:Decision|Alternatives|Consequences)\b[\w ]{0,20}:)"
)


def amend(entries: OpenEntries, wanted: Amendment, report: SaveReport, mark: Marker) -> Slot | None:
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
    for name, given, current in (
        ("text", wanted.text, old.statement),
        ("why", wanted.why, old.why),
    ):
        if given is not None and _as_read(given) != current:
            edited = _with_prose(body, old.kind, name, mark(markdown.escape(given)))
            if edited != body:
                changes.append(f"{name} changed")
            body = edited
    short = wanted.short._replace(tags=_all_tags(old, wanted))
    for field in compose.SHORT_FIELDS:
        value = getattr(short, field.name)
        if value is None or field.written(value) == field.written(getattr(old, field.name)):
            continue
        if field.name == "tags" and wanted.short.tags is None:
            body = _with_more_tags(body, mark(field.written(value[len(old.tags) :])))
        elif places := _places(body, field.label.lower()):
            body = _replaced(body, places, mark(field.written(value)))
        else:
            body = _inserted(body, len(body), field.label, mark(field.written(value)))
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


def _with_prose(body: str, kind: Kind, name: str, value: str) -> str:
    """Put in the text or the Why, with any sentence that keeps a reversed entry reversed."""
    put = _with_why if name == "why" else partial(_with_statement, kind=kind)
    kept = compose.reversed_in(put(body, value))
    lost = [compose.REVERSAL.format(slug) for slug in compose.reversed_in(body) if slug not in kept]
    return put(body, "\n\n".join([value, *lost]).strip())


def _as_read(text: str) -> str:
    return markdown.plain(markdown.escape(text))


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


class _Place(NamedTuple):
    """Where a field is. A statement without a label has one of no length."""

    start: int
    label_end: int
    end: int


def _with_statement(body: str, value: str, *, kind: Kind) -> str:
    """Replace or add the statement."""
    places = _places(body, "rule") or _record_places(body, "Decision") or _lead_places(body)
    if places:
        end = places[-1].end
        is_sentence = value.endswith((".", "!", "?")) and "\n" not in value
        if body.startswith(" **", end) and not is_sentence:  # only a sentence has a Why on its line
            body = body[:end] + newline_of(body) * 2 + body[end + len(" ") :]
        return _replaced(body, [_without_own_parts(body, place, value) for place in places], value)
    if kind == "lesson":
        value = markdown.hang("**Rule**:", value)
    return with_newline(f"\n\n{value}", newline_of(body)) + body


def _with_why(body: str, value: str) -> str:
    """Replace, add or remove the Why."""
    if places := _places(body, "why") or _record_places(body, "Context"):
        return _replaced(body, [_without_own_parts(body, place, value) for place in places], value)
    return _inserted(body, _rule_end(body), "Why", value)


def with_longer_why(body: str, paragraph: str) -> str:
    """Continue the Why, or start one."""
    places = _places(body, "why")
    if not places:
        return _inserted(body, _rule_end(body), "Why", paragraph)
    end = places[-1].end
    return body[:end] + with_newline(f"\n\n{paragraph}", newline_of(body)) + body[end:]


def _with_more_tags(body: str, value: str) -> str:
    """Continue the list of tags, or start one."""
    places = _places(body, "tags")
    if not places or places[-1].end == places[-1].label_end:
        return _inserted(body, len(body), "Tags", value)
    end = len(body[: places[-1].end].removesuffix(f" {markdown.ALLOW_SECRET}"))
    return f"{body[:end]}, {value}{body[end:]}"


def _places(body: str, name: str) -> list[_Place]:
    masked = markdown.mask(body)
    labels = fields.labels(masked)
    ends = [*(label.start() for label in labels[1:]), len(body)]
    places = []
    for label, end in zip(labels, ends):
        if fields.name_of(label) == name:
            value = masked[label.end() : end]
            length = len(value[: _value_length(name, value)].rstrip())
            places.append(_Place(label.start(), label.end(), label.end() + length))
    return places


def _value_length(name: str, value: str) -> int:
    """Say how much of the text up to the next label the reader takes for a field's value."""
    if name in fields.PROSE_FIELDS:
        return len(value)
    start = len(value) - len(value.lstrip())
    ending = _BLANK_LINE
    if name in ("forbid", "forbid command", "pinned") and not re.search(r"(?m)^ *[-*] `", value):
        ending = _LINE_END  # a fence is masked, and so counts as one line
    found = ending.search(value, start)
    return found.start() if found else len(value)


def _lead_places(body: str) -> list[_Place]:
    labels = fields.labels(markdown.mask(body))
    lead = body[: labels[0].start()] if labels else body
    if not lead.strip():
        return []
    start = len(lead) - len(lead.lstrip())
    return [_Place(start, start, len(lead.rstrip()))]


def _record_places(body: str, title: str) -> list[_Place]:
    """Find a paragraph of an entry that is written as a decision record."""
    if _places(body, "rule") or _places(body, "why") or not fields.find_record("Decision", body):
        return []
    lead_end = max((place.end for place in _lead_places(body)), default=0)
    found = fields.find_record(title, body[:lead_end])
    if not found:
        return []
    return [_Place(found.start(), found.start(1) - len(" "), found.end(1))]


def _rule_end(body: str) -> int:
    """Return where a new Why goes: above the first field that is not the statement."""
    for label in fields.labels(markdown.mask(body)):
        if fields.name_of(label) != "rule":
            return len(body[: label.start()].rstrip())
    return len(body)


def _without_own_parts(body: str, place: _Place, value: str) -> _Place:
    """End a prose field before the first part that the new value does not take over."""
    old = markdown.mask(body)[: place.end]
    first_word = place.end - len(old[place.label_end :].lstrip())
    for part in _OWN_PART.finditer(old, first_word + 1):
        if part[0] not in value:
            return place._replace(end=len(old[: part.start()].rstrip()))
    return place


def _replaced(body: str, places: list[_Place], value: str) -> str:
    """A field that is given twice gets its value in the first place, and loses the second."""
    first, *others = places
    for place in reversed(others):  # from the end, so that the offsets stay true
        body = _removed(body, place)
    if not value:
        return _removed(body, first)
    written = with_newline(_joint(body, first, value) + value, newline_of(body))
    return body[: first.label_end] + written + body[first.end :]


def _joint(body: str, place: _Place, value: str) -> str:
    """Return what goes between a label and its new value."""
    label = body[place.start : place.label_end]
    if not label:
        return ""
    old = body[place.label_end : place.end]
    space = old[: len(old) - len(old.lstrip())]
    if "\n" in space:
        return "\n" * space.count("\n")
    if not re.search(r"[:.—–]|-$", label):  # bold text alone is a label only on its own line
        return "\n"
    return markdown.hang("", value)[0]


def _removed(body: str, place: _Place) -> str:
    """Of the gaps above and below the field, the wider one stays."""
    above = body[: place.start].rstrip(" \t").rstrip("\r\n")
    below = re.sub(r"\A(?:[ \t]*\r?\n)*", "", body[place.end :])
    if not below.strip():
        return above
    if not fields.LABEL.match(below):  # a remark must not become part of the field above
        return above + newline_of(body) * 2 + below
    gaps = (body[len(above) : place.start], body[place.end : len(body) - len(below)])
    return above + max(gaps, key=lambda gap: gap.count("\n")) + below


def _inserted(body: str, at: int, label: str, value: str) -> str:
    if not value:
        return body
    paragraph = f"**{label}**: {value}"
    if label == "Why":
        paragraph = markdown.hang("**Why**:", value)
    return body[:at] + with_newline(f"\n\n{paragraph}", newline_of(body)) + body[at:]
