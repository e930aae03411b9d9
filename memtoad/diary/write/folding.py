"""Writing a reversed entry into the one that reverses it."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.diary.write import compose
from memtoad.text import markdown
from memtoad.text.lines import newline_of, with_newline

_POINTER_LINE = r"(?im)^[ *_]*superseded by \(→ [^)]*\)[.*]*$"
_ANY_LABEL = rf"(?m)^[ \t]*{markdown.FIELD}"
_WHY_LABEL = r"(?im)^[ *_-]*why[*_]*:"
_SHORT_NAMES = "|".join(field.label for field in compose.SHORT_FIELDS)
_SHORT_LABEL = rf"(?im)^\*\*(?:{_SHORT_NAMES})\**:"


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
    return compose.with_former_slugs(_with_longer_why(new, paragraph), [old.slug, *old.supersedes])


def _as_prose(old: Entry) -> str:
    """Return a body without labels, which would become fields of the entry that takes it in."""
    body = re.sub(_POINTER_LINE, "", old.body)
    labels = list(re.finditer(_ANY_LABEL, markdown.mask(body)))
    for label in reversed(labels):  # from the end, so that the offsets stay true
        name = (label[1] or label[2]).lower()
        body = f"{body[: label.start()]}Its {name}:{body[label.end() :]}"
    return body


def _with_longer_why(content: str, paragraph: str) -> str:
    masked = markdown.mask(content)
    start = 0
    if why := re.search(_WHY_LABEL, masked):
        start = why.end()
    else:
        paragraph = markdown.hang("**Why**:", paragraph)
    end = len(content)
    if following := re.compile(_SHORT_LABEL).search(masked, start):
        end = len(content[: following.start()].rstrip())
    return content[:end] + with_newline("\n\n" + paragraph, newline_of(content)) + content[end:]
