"""Finding the decisions and lessons in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind, Status
from memtoad.diary.read import links
from memtoad.diary.read.fields import LABEL, read_fields
from memtoad.diary.read.headings import heading_parts, read_heading
from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import read_date
from memtoad.text.lines import cut, with_newline

_DIGEST = (
    rf"(?m)^(?:#+ +|\*\*)`?(?P<slug>{SLUG})`?(?:\*\*)?(?P<date> ?\([^)\n]*\))?(?:\*\*)?[ .:—-]*"
)
# Careless edits leave a file's title or preamble in the middle, below some entry.
_TITLE = re.compile(r"\n# (?:Architectural Decisions|Lessons Learned)")
_OPENING = re.compile(rf"\n{markdown.PREAMBLE_OPENING}")
# An entry's own line may open in the same words, so a preamble also has to go on like one.
_PREAMBLE = (
    rf"(?s){_OPENING.pattern}(?:(?!{_OPENING.pattern}).){{0,400}}?"
    r"(?:hard-won rules\.|non-obvious choices\.|Most recent (?:\w+ )?at top|Add an entry)"
)


class EntryText(NamedTuple):
    """An entry that has been found in its file, but not yet read."""

    text: str
    line: int
    digest: bool


def parse_entries(kind: Kind, text: str) -> list[Entry]:
    """Return a file's entries in file order. Labels that other entries imply are not applied."""
    return [parse_entry(kind, *found) for found in entry_texts(text)]


def parse_entry(kind: Kind, text: str, line: int = 0, digest: bool = False) -> Entry:
    """Read one entry, from its heading on."""
    text = with_newline(text)
    first_line, body = markdown.split_heading(text)
    masked = markdown.mask(body)
    heading = read_heading(first_line)
    fields = read_fields(body, masked)
    successor = links.successor(masked)
    status: Status = "active"
    if heading.retired is not None:
        status = "retired"
    elif heading.superseded or successor:
        status = "superseded"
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
        reverses=links.reversed_slugs(masked),
        status=status,
        **fields._asdict(),
    )


def entry_texts(text: str) -> Iterator[EntryText]:
    """Find a file's entries."""
    preamble, *sections = markdown.sections(with_newline(text))
    line = 1 + preamble.count("\n")
    for section in sections:
        if section.startswith(markdown.DIGESTS_START):
            yield from _digests(section.partition(markdown.DIGESTS_END)[0], line)
        elif is_entry(section):
            yield EntryText(entry_content(section), line, digest=False)
        line += section.count("\n")


def is_entry(section: str) -> bool:
    """Tell an entry from another section, such as `## Arc`."""
    if section.startswith(markdown.DIGESTS_START):
        return False
    heading, body = markdown.split_heading(section)
    name, labels = heading_parts(heading)
    is_title_word = name[:1].isupper() and "-" not in name
    if re.fullmatch(SLUG, name) and not is_title_word:
        return True
    if name in ("Arc", "Index") or not re.search(r"\w", name):
        return False
    return bool(read_date(labels) or LABEL.search(markdown.mask(body)))


def entry_content(section: str) -> str:
    """Return an entry's section without what merely follows the entry."""
    if not (_TITLE.search(section) or _OPENING.search(section)):  # this spares masking most entries
        return markdown.without_gap(section)
    masked = markdown.mask(section)
    if title := _TITLE.search(masked):
        masked = masked[: title.start()]
    # Where a field follows, the entry goes on.
    last_label = max((label.end() for label in LABEL.finditer(masked)), default=0)
    if preamble := re.compile(_PREAMBLE).search(masked, last_label):
        masked = masked[: preamble.start()]
    return markdown.without_gap(section[: len(masked)])


def _digests(region: str, line: int) -> Iterator[EntryText]:
    leads = [lead for lead in re.finditer(_DIGEST, region) if "-" in lead["slug"]]
    before, *pieces = cut(region, [lead.start() for lead in leads])
    line += before.count("\n")
    for lead, piece in zip(leads, pieces):
        body = markdown.without_gap(piece[len(lead[0]) :]).strip()
        date = (lead["date"] or "").strip()
        yield EntryText(f"## {lead['slug']} {date}\n\n{body}", line, digest=True)
        line += piece.count("\n")
