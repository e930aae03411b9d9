"""Finding the decisions and lessons in a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind, Status
from memtoad.diary.read import links
from memtoad.diary.read.digests import digests
from memtoad.diary.read.fields import LABEL, read_fields
from memtoad.diary.read.headings import heading_parts, read_heading
from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import read_date
from memtoad.text.lines import with_newline

# Sections that are about the file itself.
FRAME_SECTIONS = ("arc", "index", "contents", "table of contents", "key diary files")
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
            for found in digests(section, line):
                if found.text:
                    yield EntryText(found.text, found.line, digest=True)
        elif is_entry(section):
            yield EntryText(entry_content(section), line, digest=False)
        line += section.count("\n")


def is_entry(section: str) -> bool:
    """Tell an entry from an empty section, or one such as `## Arc`."""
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
