"""Finding the decisions and lessons in a file, its digests and its arc."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, TypeVar

from memtoad.diary.model import Entry, Kind, Status
from memtoad.diary.read import fields, links
from memtoad.diary.read.headings import (
    USUAL_HEADING,
    Heading,
    heading_parts,
    read_heading,
    shared_days,
)
from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import read_date
from memtoad.text.lines import cut, one_line, with_newline

_Holder = TypeVar("_Holder")  # of an entry's text

# Sections that are about the file itself.
FRAME_SECTIONS = ("arc", "index", "contents", "table of contents", "key diary files")
# Careless edits leave a file's title or preamble in the middle, below some entry.
_TITLE = re.compile(r"\n# (?:Architectural Decisions|Lessons Learned)")
_OPENING = re.compile(rf"\n{markdown.PREAMBLE_OPENING}")
_STRAY = re.compile(rf"{_TITLE.pattern}|{_OPENING.pattern}")
# An entry's own line may open in the same words, so a preamble also has to go on like one.
_PREAMBLE = (
    rf"(?s){_OPENING.pattern}(?:(?!{_OPENING.pattern}).){{0,400}}?"
    r"(?:hard-won rules\.|non-obvious choices\.|Most recent (?:\w+ )?at top|Add an entry)"
)

# `- **Money in cents (March 2026).** Text → `mem:diary/architectural_decisions#money-in-cents``
_ITEM = r"[-*] +\*\*(?P<lead>.+?)\.?\*\*"
_POINTER = rf"(?:→|->)?\s*`?mem:[^\s#`]*#(?P<slug>{SLUG})`?"
# `**money-in-cents** (March 2026) Text`, or the same as a heading.
_NAMED = rf"(?:#+ +|\*\*)`?(?P<name>{SLUG})`?(?:\*\*)?(?P<date> ?\([^)\n]*\))?(?:\*\*)?[ .:—-]*"


class EntryText(NamedTuple):
    """An entry that has been found in its file, but not yet read."""

    text: str
    line: int
    digest: bool


def parse_entries(kind: Kind, text: str) -> list[Entry]:
    """Return a file's entries in file order. Labels that other entries imply are not applied."""
    entries = []
    sections = markdown.numbered_sections(text)[1:]
    shared = shared_days(section.text for section in sections)
    for section in sections:
        entries += [parse_entry(kind, *found, shared) for found in entries_in(section)]
    return entries


def parse_entry(
    kind: Kind, text: str, line: int = 0, digest: bool = False, shared: Collection[str] = ()
) -> Entry:
    """Read one entry, from its heading on. `shared` holds its file's `shared_days`."""
    text = with_newline(text)
    first_line, body = markdown.split_heading(text)
    masked = markdown.mask(body)
    heading = read_heading(first_line, shared)
    parts = fields.Body(body, masked)
    statement, why = parts.statement_and_why()
    successor = links.successor(masked)
    return Entry(
        kind=kind,
        text=text,
        line=line,
        digest=digest,
        slug=heading.slug,
        title=heading.title,
        date=heading.date,
        day=read_date(heading.date),
        retired=heading.retired,
        superseded_by=heading.superseded_by or successor,
        supersedes=heading.supersedes,
        statement=statement,
        why=why,
        when=fields.read_phrase(parts.short("when")),
        applies_to=fields.read_globs(parts.short("applies to")),
        forbid=parts.pattern("forbid"),
        forbid_command=parts.pattern("forbid command"),
        on_error=markdown.values(parts.short("on error")),
        pinned=bool(fields.YES.match(parts.short("pinned"))),
        tags=markdown.values(parts.short("tags")),
        reverses=links.reversed_slugs(masked),
        status=_status(heading, successor),
    )


def _status(heading: Heading, successor: str | None) -> Status:
    if heading.retired is not None:
        return "retired"
    if heading.superseded or successor:
        return "superseded"
    return "active"


def entries_in(section: markdown.Section) -> Iterator[EntryText]:
    """Find the entry that a section is, or the digests that it lists."""
    if section.text.startswith(markdown.DIGESTS_START):
        yield from (digest for digest in digests(*section) if digest.text)
    elif is_entry(section.text):
        yield EntryText(entry_content(section.text), section.line, digest=False)


def is_entry(section: str) -> bool:
    """Tell an entry from an empty section, or one such as `## Arc`."""
    if USUAL_HEADING.match(section):
        return True
    if section.startswith(markdown.DIGESTS_START):
        return False
    heading, body = markdown.split_heading(section)
    name, _ = heading_parts(heading)
    if name in ("Arc", "Index") or not re.search(r"\w", name):
        return False
    if not has_only_title(section):
        return True
    return name.casefold() not in FRAME_SECTIONS and bool(markdown.without_gap(body))


def has_only_title(section: str) -> bool:
    """Say whether a section lacks all the signs of an entry: a slug, a date and a field."""
    heading, body = markdown.split_heading(section)
    name, labels = heading_parts(heading)
    is_title_word = name[:1].isupper() and "-" not in name
    if re.fullmatch(SLUG, name) and not is_title_word:
        return False
    return not read_date(labels) and not fields.LABEL.search(markdown.mask(body))


def by_key(
    holders: Iterable[_Holder], named: Callable[[_Holder], tuple[str, Heading | Entry]]
) -> dict[str, _Holder]:
    """Key entries by their headings. A slug that was folded away leads to what took it in.

    `named` gives a holder's text, and what has its slugs.
    """
    own: dict[str, _Holder] = {}
    folded = {}
    for holder in holders:
        text, heading = named(holder)
        key = heading.slug.casefold()
        # Of two entries with one slug the first has it, unless a mere title would hide an entry.
        if key not in own or (has_only_title(named(own[key])[0]) and not has_only_title(text)):
            own[key] = holder
        for slug in heading.supersedes:
            folded[slug.casefold()] = holder
    return folded | own


def entry_content(section: str) -> str:
    """Return an entry's section without what merely follows the entry."""
    if not _STRAY.search(section):  # this spares masking most entries
        return markdown.without_gap(section)
    masked = markdown.mask(section)
    if title := _TITLE.search(masked):
        masked = masked[: title.start()]
    # Where a field follows, the entry goes on.
    last_label = max((label.end() for label in fields.LABEL.finditer(masked)), default=0)
    if preamble := re.compile(_PREAMBLE).search(masked, last_label):
        masked = masked[: preamble.start()]
    return markdown.without_gap(section[: len(masked)])


def digests(section: str, line: int) -> Iterator[EntryText]:
    """Write out each digest of a region as an entry. One that names no slug has no text."""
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
            text = f"## {lead['name']} {(lead['date'] or '').strip()}\n\n{body}"
        else:
            text = _from_item(lead["lead"], one_line(body))
        yield EntryText(text, line, digest=True)
        line += piece.count("\n")


def _from_item(lead: str, body: str) -> str:
    pointers = list(re.finditer(_POINTER, body))
    if not pointers:
        return ""
    own = pointers[-1]  # the text may point at other entries first
    return f"## {own['slug']} — {lead}\n\n{body[: own.start()].strip()}"


def read_arc(sections: list[markdown.Section]) -> str:
    """Return the section's text, or "" when it is not among these."""
    for section in sections:
        heading, body = markdown.split_heading(section.text)
        if "Arc" in heading and heading_parts(heading)[0] == "Arc":
            return markdown.plain(markdown.without_gap(body)).strip()
    return ""
