"""What a dry run shows of markdown: each file's structure, with the lines that a plan can name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from memtoad.errors import UsageError
from memtoad.text.lines import one_line
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.reading import FileReading

_PAGE = 22_000  # characters; an agent's shell cuts output near 30,000
_QUOTED = 100  # characters; enough to recognise a heading by
FORESEEN = {
    "added": "would add",
    "updated": "would update",
    "already_there": "already there",
    "skipped": "would skip",
}


@dataclass(frozen=True)
class Part:
    """A field, an item of a field, a heading with all that is under it, a list or a table."""

    lines: str
    text: str


@dataclass(frozen=True)
class Outcome:
    """What becomes of some lines."""

    lines: str
    outcome: str
    kind: str
    slug: str
    reason: str


@dataclass
class FileOutline:
    """One file. `doubt` names the option that settles what its structure left open."""

    path: str
    line_count: int
    parts: list[Part]
    doubt: str
    entries: list[Outcome] = field(default_factory=list)
    left_out: list[Outcome] = field(default_factory=list)


def outline_of(reading: FileReading) -> FileOutline:
    """Describe a file whose records have been settled."""
    document = reading.document
    parts = list(_parts(document)) if document else []
    count = len(document.lines) if document else 0
    outline = FileOutline(_shown(reading.name, 1000), count, parts, reading.doubt)
    for record in reading.records:
        lines = reading.lines.get(record, "")
        reason = "; ".join(record.remarks)
        outcome = Outcome(lines, record.outcome or "", record.kind, record.name, reason)
        (outline.left_out if record.kind == "unknown" else outline.entries).append(outcome)
    return outline


def page_of(outlines: list[FileOutline], number: int) -> tuple[list[str], int]:
    """Return the lines of one page, and the number of pages. A file that fits stays on one."""
    pages: list[list[str]] = [[]]
    room = _PAGE
    for outline in outlines:
        head = (
            f"{outline.path} ({outline.line_count} lines)" if outline.line_count else outline.path
        )
        rows = [head, *(f"  {row[: _PAGE // 4]}" for row in _rows(outline))]
        size = sum(len(row) + 1 for row in rows)
        for row in rows:
            if len(row) >= room or (row is head and room < size <= _PAGE):
                pages.append([] if row is head else [f"{head}, continued"])
                room = _PAGE
            pages[-1].append(row)
            room -= len(row) + 1
    if not 1 <= number <= len(pages):
        raise UsageError(f"The outline has no page {number}. Give --page from 1 to {len(pages)}.")
    return pages[number - 1], len(pages)


def _parts(document: Document) -> Iterator[Part]:
    for found in document.fields:
        opening = document.lines[found.lines[0] - 1]
        yield Part(document.written(found.lines), f"front matter {_shown(opening)}")
        if found.role != "text":  # the items of a known field hold for the whole file
            continue
        marks = {line: re.match(r"\s*- ", document.lines[line - 1]) for line in found.lines}
        widths = {line: mark.end() for line, mark in marks.items() if mark}
        outermost = min(widths.values(), default=0)
        starts = [line for line, width in widths.items() if width == outermost]
        for start, end in pairwise([*starts, found.lines.stop]):
            yield Part(document.written(range(start, end)), _shown(document.lines[start - 1]))
    for section in document.root.walk():
        if section.heading:
            lines = range(section.heading.lines[0], section.whole()[-1].lines.stop)
            text = f"{'#' * section.level} {_shown(section.heading.text)}"
            yield Part(document.written(lines), text)
        for kind, group in groupby(section.blocks, lambda block: block.kind):
            blocks = list(group)
            span = document.written(range(blocks[0].lines[0], blocks[-1].lines.stop))
            if kind == "item":
                yield Part(span, f"list of {len(blocks)}")
            elif kind == "columns":
                yield Part(span, f"table {_shown(blocks[0].text.splitlines()[0])}")
            elif kind == "row":
                yield Part(span, "its rows")


def _rows(outline: FileOutline) -> list[str]:
    """An entry follows the heading that it starts with, on one row if their lines are the same."""
    rows = {part.lines: f"{part.lines} {part.text}" for part in reversed(outline.parts)}
    for number, entry in enumerate(outline.entries):
        fate = f"=> {FORESEEN[entry.outcome]}: {entry.kind} {entry.slug}".rstrip()
        fate += f" ({entry.reason})" if entry.reason else ""
        if entry.lines in rows:
            rows[entry.lines] += f" {fate}"
        else:
            rows[f"{entry.lines} {number}"] = f"{entry.lines} {fate}".lstrip()
    ordered = sorted(rows.values(), key=_first_line)
    ordered += [f"left out {part.lines}".rstrip() + f": {part.reason}" for part in outline.left_out]
    return ordered + ([f"note: {outline.doubt}"] if outline.doubt else [])


def _first_line(row: str) -> int:
    found = re.match(r"\d+", row)
    return int(found[0]) if found else 0


def _shown(text: str, length: int = _QUOTED) -> str:
    """Cut short, a secret would no longer be recognised."""
    return "(it seems to hold a secret)" if find_secret(text) else one_line(text, length)
