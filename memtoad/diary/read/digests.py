"""The region in which version 2 of the original Memtoad keeps summaries of archived entries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.lines import cut, one_line

# `- **Money in cents (March 2026).** Text → `mem:diary/architectural_decisions#money-in-cents``
_ITEM = r"[-*] +\*\*(?P<lead>.+?)\.?\*\*"
_POINTER = rf"(?:→|->)?\s*`?mem:[^\s#`]*#(?P<slug>{SLUG})`?"
# `**money-in-cents** (March 2026) Text`, or the same as a heading.
_NAMED = rf"(?:#+ +|\*\*)`?(?P<name>{SLUG})`?(?:\*\*)?(?P<date> ?\([^)\n]*\))?(?:\*\*)?[ .:—-]*"


class Digest(NamedTuple):
    """A digest, written out as an entry. `text` is empty for one that names no slug."""

    text: str
    line: int


def digests(section: str, line: int) -> Iterator[Digest]:
    """Read the region that a section starts with. `line` is the section's place in its file."""
    region = section.partition(markdown.DIGESTS_END)[0]
    _, title, listed = region.partition("**Digests**")
    first = len(region) - len(listed) if title else 0  # the index above repeats the titles
    leads = [
        lead
        for lead in re.compile(rf"(?m)^(?:{_ITEM}|{_NAMED})").finditer(region)
        if "-" in (lead["name"] or "") or (lead["lead"] and lead.start() >= first)
    ]
    before, *pieces = cut(region, [lead.start() for lead in leads])
    line += before.count("\n")
    for lead, piece in zip(leads, pieces):
        body = markdown.without_gap(piece[len(lead[0]) :]).strip()
        if lead["name"]:
            yield Digest(f"## {lead['name']} {(lead['date'] or '').strip()}\n\n{body}", line)
        else:
            yield Digest(_from_item(lead["lead"], one_line(body)), line)
        line += piece.count("\n")


def _from_item(lead: str, body: str) -> str:
    pointers = list(re.finditer(_POINTER, body))
    if not pointers:
        return ""
    own = pointers[-1]  # the text may point at other entries first
    return f"## {own['slug']} — {lead}\n\n{body[: own.start()].strip()}"
