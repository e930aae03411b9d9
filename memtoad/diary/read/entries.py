"""Finding the decisions and lessons in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind, Status
from memtoad.diary.read import links
from memtoad.diary.read.digests import digests
from memtoad.diary.read.fields import LABEL, read_fields, read_statement
from memtoad.diary.read.headings import USUAL_HEADING, Heading, heading_parts, read_heading
from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import read_date
from memtoad.text.lines import with_newline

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


class EntryText(NamedTuple):
    """An entry that has been found in its file, but not yet read."""

    text: str
    line: int
    digest: bool


class Gist(NamedTuple):
    """As much of an `Entry` as it takes to compare it with thousands of others."""

    slug: str
    statement: str
    status: Status


def parse_entries(kind: Kind, text: str) -> list[Entry]:
    """Return a file's entries in file order. Labels that other entries imply are not applied."""
    entries = []
    for section in markdown.numbered_sections(text)[1:]:
        entries += [parse_entry(kind, *found) for found in entries_in(section)]
    return entries


def parse_entry(kind: Kind, text: str, line: int = 0, digest: bool = False) -> Entry:
    """Read one entry, from its heading on."""
    text = with_newline(text)
    first_line, body = markdown.split_heading(text)
    masked = markdown.mask(body)
    heading = read_heading(first_line)
    fields = read_fields(body, masked)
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
        reverses=links.reversed_slugs(masked),
        status=_status(heading, successor),
        **fields._asdict(),
    )


def parse_gist(text: str) -> Gist:
    """Read what one entry says, without its other fields."""
    first_line, body = markdown.split_heading(with_newline(text))
    masked = markdown.mask(body)
    heading = read_heading(first_line)
    status = _status(heading, links.successor(masked))
    return Gist(heading.slug, read_statement(body, masked), status)


def _status(heading: Heading, successor: str | None) -> Status:
    if heading.retired is not None:
        return "retired"
    if heading.superseded or successor:
        return "superseded"
    return "active"


def entries_in(section: markdown.Section) -> Iterator[EntryText]:
    """Find the entry that a section is, or the digests that it lists."""
    if section.text.startswith(markdown.DIGESTS_START):
        for found in digests(*section):
            if found.text:
                yield EntryText(found.text, found.line, digest=True)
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
    return not read_date(labels) and not LABEL.search(markdown.mask(body))


def takes_slug_from(first: str, later: str) -> bool:
    """Of two entries with one slug the first has it, unless a mere title would hide an entry."""
    return has_only_title(first) and not has_only_title(later)


def entry_content(section: str) -> str:
    """Return an entry's section without what merely follows the entry."""
    if not _STRAY.search(section):  # this spares masking most entries
        return markdown.without_gap(section)
    masked = markdown.mask(section)
    if title := _TITLE.search(masked):
        masked = masked[: title.start()]
    # Where a field follows, the entry goes on.
    last_label = max((label.end() for label in LABEL.finditer(masked)), default=0)
    if preamble := re.compile(_PREAMBLE).search(masked, last_label):
        masked = masked[: preamble.start()]
    return markdown.without_gap(section[: len(masked)])
