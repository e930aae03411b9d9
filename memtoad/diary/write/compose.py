"""Writing the text of entries and their labels.

A new short field needs its property in batch.schema.json, a line in `Draft` and a row in
`SHORT_FIELDS`. Adding, replacing, folding and the search for repeats all follow from those.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memtoad.diary.read.entries import parse_entry
from memtoad.diary.write.changes import Draft
from memtoad.text import markdown
from memtoad.text.lines import newline_of, one_line
from memtoad.text.words import STOPWORDS

REVERSAL = "This reverses (→ {})."

# A derived slug is long enough to make a claim, and short enough to cite in a sentence.
_SLUG_WORDS = 6
_SLUG_LENGTH = 60
_SLUG_SOURCE = 500  # characters that are sure to hold that many words
_NEGATIONS = {"no", "not", "never", "dont"}  # without these a slug would claim the opposite
_ACCENTS = "[\u0300-\u036f]"  # NFKD sets them apart from their letters

_TAGS_LINE = r"(?im)^\*\*tags(?::\*\*|\*\*:)[^\r\n]*"
# In a heading's first bracket that is no reference: the start of `; retired`, or else its end.
_LABEL_PLACE = r"\((?!→)[^)]*?(?P<place>(?i:; *retired(?![\w-]))|\))"


def tag_list(tags: Sequence[str]) -> str:
    """Write tags so that they read back the same."""
    written = []
    for tag in dict.fromkeys(tag.strip() for tag in tags):
        if markdown.values(tag) == [tag]:
            written.append(tag)
        else:
            written.append(markdown.code_span(tag))
    return ", ".join(written)


def _code_spans(values: Sequence[str]) -> str:
    return ", ".join(markdown.code_span(value) for value in values)


class ShortField(NamedTuple):
    """A field that takes one line below an entry's prose."""

    name: str  # in a batch, a `Draft` and an `Entry`
    label: str
    write: Callable[[Any], str]
    distinguishes: bool  # whether another value makes the same statement another entry


SHORT_FIELDS = (
    ShortField("when", "When", one_line, distinguishes=True),
    ShortField("applies_to", "Applies to", _code_spans, distinguishes=True),
    ShortField("forbid", "Forbid", markdown.code_span, distinguishes=True),
    ShortField("tags", "Tags", tag_list, distinguishes=False),
)


def derive_slug(text: str) -> str:
    """Make a slug from the first telling words of `text`."""
    start = re.sub("['’]", "", text[:_SLUG_SOURCE])
    decomposed = unicodedata.normalize("NFKD", start).casefold()
    unaccented = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", decomposed))
    words = re.findall(r"[^\W_]+", unaccented)
    telling = [word for word in words if word not in STOPWORDS or word in _NEGATIONS]
    chosen = (telling or words)[:_SLUG_WORDS]
    return "-".join(chosen)[:_SLUG_LENGTH].strip("-") or "entry"


def entry_body(draft: Draft) -> str:
    """Write an entry below its heading."""
    statement, why = _prose(draft)
    if draft.kind == "lesson":
        statement = markdown.hang("**Rule**:", statement)
    paragraphs = [statement]
    if why:
        paragraphs.append(markdown.hang("**Why**:", why))
    if lines := _short_lines(draft):
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _prose(draft: Draft) -> tuple[str, str]:
    """Return the statement and the Why, one of which names the entry that the draft reverses."""
    statement = markdown.escape(draft.text)
    why = markdown.escape(draft.why)
    if not draft.reverses:
        return statement, why
    stated = parse_entry(draft.kind, f"## draft\n\n{statement}\n\n{why}").reverses
    if draft.reverses.casefold() in map(str.casefold, stated):
        return statement, why
    sentence = REVERSAL.format(draft.reverses)
    if not why:
        return f"{statement}\n\n{sentence}", why
    if why.endswith(("```", "~~~")):  # text on its line would keep the fence from closing
        return statement, f"{why}\n\n{sentence}"
    return statement, f"{why} {sentence}"


def _short_lines(draft: Draft) -> list[str]:
    lines = []
    for field in SHORT_FIELDS:
        value = getattr(draft, field.name)
        if value and (written := field.write(value)):
            lines.append(f"**{field.label}**: {written}")
    return lines


def with_tags(content: str, tags: list[str]) -> str:
    """Add tags to an entry, leaving the rest as it is."""
    line = re.search(_TAGS_LINE, markdown.mask(content))
    if not line:
        return f"{content}{newline_of(content) * 2}**Tags**: {tag_list(tags)}"
    end = line.start() + len(line[0].removesuffix(f" {markdown.ALLOW_SECRET}"))
    return f"{content[:end]}, {tag_list(tags)}{content[end:]}"


def with_label(content: str, label: str, separator: str = "; ") -> str:
    """Put a label such as `superseded by x` after the heading's date.

    A retirement stays last, because its reason is free text.
    """
    heading, body = markdown.split_heading(content)
    found = re.search(_LABEL_PLACE, heading)
    if not found:
        return f"{heading.rstrip()} ({label}){body}"
    place = found.start("place")
    return heading[:place] + separator + label + heading[place:] + body
