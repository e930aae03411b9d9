"""What differs between two versions of one entry, apart from its slug and status."""

import re
import textwrap
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.read.fields import labels
from memtoad.diary.store import Diary
from memtoad.text import markdown
from memtoad.text.lines import one_line

Value = str | bool | list[str]

_PROSE = ("title", "statement", "why", "when")
_EXACT = ("kind", "applies_to", "forbid", "forbid_command", "on_error", "pinned")


class FieldChange(NamedTuple):
    """A field, named as in an entry's JSON. Prose is on one line."""

    field: str
    old: Value
    new: Value


def field_changes(old: Entry, new: Entry, after: Diary) -> list[FieldChange]:
    """Compare what the fields say, however they are wrapped or spelled."""
    changes = []
    for name in _PROSE:
        was = one_line(getattr(old, name))
        changes.append(FieldChange(name, was, one_line(getattr(new, name))))
    for name in _EXACT:
        changes.append(FieldChange(name, getattr(old, name), getattr(new, name)))
    changes.append(FieldChange("tags", sorted(old.tags), sorted(new.tags)))
    if old.day != new.day:
        changes.append(FieldChange("date", old.date, new.date))
    if old.text != new.text:
        changes.append(FieldChange("other_text", _other_text(old), _other_text(new)))
        old_code = _code(old)
        new_code = _code(new)
        if one_line(old_code) == one_line(new_code):  # other words show in their own field
            changes.append(FieldChange("code_layout", old_code, new_code))
    if old.status == new.status:  # a new status is reported by itself, with these two
        changes.append(FieldChange("retired", old.retired or "", new.retired or ""))
        if after.successor(old) is not after.successor(new):  # it may just have been renamed
            was = old.superseded_by or ""
            changes.append(FieldChange("superseded_by", was, new.superseded_by or ""))
    return [change for change in changes if change.old != change.new]


def _code(entry: Entry) -> str:
    """Return the fenced code, in which an indent or a line break can change the meaning."""
    blocks = []
    for hidden in re.finditer("\0+", markdown.mask(entry.body)):
        opening, *lines, _closing = entry.body[hidden.start() : hidden.end()].splitlines()
        if not opening.startswith("<!--"):
            blocks.append(textwrap.dedent("\n".join(line.rstrip() for line in lines)))
    return "\n".join(blocks)


def _other_text(entry: Entry) -> str:
    """Return what is in no field, such as a reference in the heading or a last remark."""
    prose = one_line(f"{entry.statement} {entry.why}")
    heading, _ = markdown.split_heading(entry.text)
    others = re.findall(r"\(→[^()]*\)", heading)
    for paragraph in re.split(r"\n\s*\n", entry.body):
        if found := labels(markdown.mask(paragraph)):
            paragraph = paragraph[: found[0].start()]
        text = one_line(markdown.plain(paragraph))
        if text not in prose:
            others.append(text)
    return " ".join(others)
