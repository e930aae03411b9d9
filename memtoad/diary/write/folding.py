"""Writing a reversed entry into the one that reverses it."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.diary.read import fields
from memtoad.diary.write import compose, field_edits
from memtoad.text import markdown

_POINTER_LINE = r"(?im)^[ *_]*superseded by \(→ [^)]*\)[.*]*$"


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
    body = field_edits.with_longer_why(body, paragraph)
    return compose.with_former_slugs(heading + body, [old.slug, *old.supersedes])


def _as_prose(old: Entry) -> str:
    """Return a body without labels, which would become fields of the entry that takes it in."""
    body = re.sub(_POINTER_LINE, "", old.body)
    labels = fields.labels(markdown.mask(body))
    for label in reversed(labels):  # from the end, so that the offsets stay true
        body = f"{body[: label.start()]}Its {fields.name_of(label)}:{body[label.end() :]}"
    return body
