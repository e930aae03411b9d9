"""Writing the text of entries and their labels.

Once the reader knows a new short field, it needs its property in batch.schema.json, a line in
`ShortValues` and a row in `SHORT_FIELDS`. Adding, amending and the search for repeats follow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memtoad.diary.read.headings import read_heading
from memtoad.diary.read.links import reversed_slugs
from memtoad.diary.write.changes import EntryDraft
from memtoad.text import markdown
from memtoad.text.lines import one_line, with_newline

REVERSAL = "This reverses (→ {})."

_FORMER_SLUGS = r"(?i)[(,;] *supersedes [^;)]*"
# In a bracket that is no link and no reference: the start of `; retired`, or else its end.
_LABEL_PLACE = r"(?<!\])\((?!→)[^)]*?(?P<place>(?i:; *retired(?![\w-]))|\))"
_RETIREMENT_BRACKET = r"(?i) \(retired(?![\w-])"


def tag_list(tags: Sequence[str]) -> str:
    """Write tags so that they read back the same."""
    written = []
    for tag in dict.fromkeys(tag.strip() for tag in tags):
        if markdown.values(tag) == [tag] and "**" not in tag:
            written.append(tag)
        else:
            written.append(markdown.code_span(tag))
    return ", ".join(written)


def _phrase(text: str) -> str:
    """Write text for one line. It follows a label, so even its first word is within the line."""
    return markdown.escape_labels(f": {one_line(text)}").removeprefix(": ")


def _code_spans(values: Sequence[str]) -> str:
    return ", ".join(markdown.code_span(value) for value in values)


class ShortField(NamedTuple):
    """A line below an entry's prose. It is a paragraph, since formatters join adjacent lines."""

    name: str  # in a batch, `ShortValues` and an `Entry`
    label: str
    write: Callable[[Any], str]
    distinguishes: bool  # whether another value makes the same statement another entry

    def written(self, value: Any) -> str:
        """Return what follows the label, which is nothing for an empty value."""
        return self.write(value) if value else ""


SHORT_FIELDS = (
    ShortField("when", "When", _phrase, distinguishes=True),
    ShortField("applies_to", "Applies to", _code_spans, distinguishes=True),
    ShortField("forbid", "Forbid", markdown.code_span, distinguishes=True),
    ShortField("forbid_command", "Forbid command", markdown.code_span, distinguishes=True),
    ShortField("on_error", "On error", _code_spans, distinguishes=True),
    ShortField("pinned", "Pinned", lambda pinned: "yes", distinguishes=False),
    ShortField("tags", "Tags", tag_list, distinguishes=False),
)


def entry_body(draft: EntryDraft) -> str:
    """Write an entry below its heading."""
    statement, why = _prose(draft)
    if draft.kind == "lesson":
        statement = markdown.hang("**Rule**:", statement)
    paragraphs = [statement]
    if why:
        paragraphs.append(markdown.hang("**Why**:", why))
    for field in SHORT_FIELDS:
        if written := field.written(getattr(draft.short, field.name)):
            paragraphs.append(f"**{field.label}**: {written}")
    return "\n\n".join(paragraphs)


def _prose(draft: EntryDraft) -> tuple[str, str]:
    """Return the statement and the Why, one of which names the entry that the draft reverses."""
    statement = markdown.escape(draft.text)
    why = markdown.escape(draft.why or "")
    if not draft.reverses:
        return statement, why
    stated = reversed_in(f"\n\n{statement}\n\n{why}")
    if draft.reverses.casefold() in map(str.casefold, stated):
        return statement, why
    sentence = REVERSAL.format(draft.reverses)
    if not why:
        return f"{statement}\n\n{sentence}", why
    if why.endswith(("```", "~~~")):  # text on its line would keep the fence from closing
        return statement, f"{why}\n\n{sentence}"
    return statement, f"{why} {sentence}"


def reversed_in(body: str) -> list[str]:
    """Return the slugs that the text below a heading says it reverses."""
    return reversed_slugs(markdown.mask(with_newline(body)))


def with_former_slugs(content: str, slugs: list[str]) -> str:
    """List slugs in the heading, so that references to them still lead somewhere."""
    added = ", ".join(slugs)
    heading, body = markdown.split_heading(content)
    listed = re.search(_FORMER_SLUGS, heading)
    if not listed:
        return with_label(content, f"supersedes {added}", separator=", ")
    if slugs[0].casefold() in re.split(r"[\s,]+", listed[0].casefold()):
        return content
    return f"{heading[: listed.end()]}, {added}{heading[listed.end() :]}{body}"


def with_label(content: str, label: str, separator: str = "; ") -> str:
    """Put a label such as `superseded by x` after the heading's date.

    A retirement stays last, because its reason is free text.
    """
    heading, body = markdown.split_heading(content)
    was = read_heading(heading)
    if was.retired is not None and (bracket := re.search(_RETIREMENT_BRACKET, heading)):
        heading, body = heading[: bracket.start()], heading[bracket.start() :] + body
    for found in re.finditer(_LABEL_PLACE, heading):
        place = found.start("place")
        labelled = heading[:place] + separator + label + heading[place:]
        now = read_heading(labelled)
        if (now.title, now.date) == (was.title, was.date):  # a title may have brackets of its own
            return labelled + body
    return f"{heading.rstrip()} ({label}){body}"
