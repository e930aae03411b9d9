"""Changing one field in an entry's body, and no other byte of it."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.diary.read import fields
from memtoad.text import markdown
from memtoad.text.lines import newline_of, with_newline

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_LINE_END = re.compile(r"[\r\n]")
# The reader takes these for more of the statement or the Why, but their author did not: a label
# that is none of ours, a subheading, a comment, folded history, the pointer to a successor and the
# later parts of a decision record.
_OWN_PART = re.compile(
    r"(?im)^(?:\*\*[^*\n]{1,60}(?::\*\*|\*\*:)|#+ [^\r\n]*|<!--|Before that \([^)\n]*\):"
    r"|[*_]*superseded by\b|(?:Decision|Alternatives|Consequences)\b[\w ]{0,20}:)"
)


class _Place(NamedTuple):
    """Where a field is. A statement without a label has one of no length."""

    start: int
    label_end: int
    end: int


def with_statement(body: str, label: str, value: str) -> str:
    """Replace the statement. One that is missing gets `label`, which may be empty."""
    places = _places(body, "rule") or _record_places(body, "Decision") or _lead_places(body)
    if places:
        end = places[-1].end
        is_sentence = value.endswith((".", "!", "?")) and "\n" not in value
        if body.startswith(" **", end) and not is_sentence:  # only a sentence has a Why on its line
            body = body[:end] + newline_of(body) * 2 + body[end + len(" ") :]
        return _replaced(body, [_without_own_parts(body, place, value) for place in places], value)
    if label:
        value = markdown.hang(f"**{label}**:", value)
    return with_newline(f"\n\n{value}", newline_of(body)) + body


def with_why(body: str, value: str) -> str:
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


def with_short_field(body: str, label: str, value: str) -> str:
    """Replace, add or remove a field such as When."""
    if places := _places(body, label.lower()):
        return _replaced(body, places, value)
    return _inserted(body, len(body), label, value)


def with_more_tags(body: str, value: str) -> str:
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
    found = fields.find_record(title, body[: _lead_end(body)])
    if not found:
        return []
    return [_Place(found.start(), found.start(1) - len(" "), found.end(1))]


def _rule_end(body: str) -> int:
    """Return where a new Why goes: above the first field that is not the statement."""
    for label in fields.labels(markdown.mask(body)):
        if fields.name_of(label) != "rule":
            return len(body[: label.start()].rstrip())
    return len(body)


def _lead_end(body: str) -> int:
    return max((place.end for place in _lead_places(body)), default=0)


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
