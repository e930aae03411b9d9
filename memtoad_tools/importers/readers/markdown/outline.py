"""What a dry run shows of markdown: each file's structure, with the lines that a plan can name."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from memtoad.errors import UsageError
from memtoad.text.lines import counted, one_line
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.reading import FileReading

_PAGE = 22_000  # characters; an agent's shell cuts output near 30,000
FORESEEN = {
    "added": "would add",
    "updated": "would update",
    "already_there": "already there",
    "skipped": "would skip",
}


def outline_of(reading: FileReading) -> list[str]:
    """Describe a file whose records are settled. An entry shares the row of its heading."""
    document = reading.document
    parts = _parts(document) if document else ()
    rows = {lines: f"{lines} {_shown(text)}" for lines, text in parts}
    left_out = []
    for record in reading.records:
        lines, remarks = reading.lines.get(record, ""), "; ".join(record.remarks)
        fate = f"{FORESEEN[record.outcome or 'skipped']}: {record.kind} {record.name}"
        if record.kind == "unknown":
            left_out.append(f"left out {lines}".rstrip() + f": {remarks}")
        else:
            aside = f" ({remarks})" if remarks else ""
            rows[lines] = f"{rows.get(lines, lines)} => {fate}{aside}"
    ordered = sorted(rows.values(), key=lambda row: int(re.split(r"\D", row)[0] or 0))  # by line
    notes = [f"note: {reading.doubt}"] if reading.doubt else []
    head = _shown(reading.name, 1000) + (
        f" ({counted(len(document.lines), 'line')})" if document else ""
    )
    return [head, *(f"  {row[: _PAGE // 4]}" for row in ordered + left_out + notes)]


def page_of(outlines: list[list[str]], number: int) -> tuple[list[str], int]:
    """Return the lines of one page, and the number of pages. A file that fits stays on one."""
    pages: list[list[str]] = [[]]
    room = _PAGE
    for rows in outlines:
        size = sum(len(row) + 1 for row in rows)
        for at, row in enumerate(rows):
            if len(row) >= room or (at == 0 and room < size <= _PAGE):
                pages.append([f"{rows[0]}, continued"] if at else [])
                room = _PAGE
            pages[-1].append(row)
            room -= len(row) + 1
    if not 1 <= number <= len(pages):
        raise UsageError(f"The outline has no page {number}. Give --page from 1 to {len(pages)}.")
    return pages[number - 1], len(pages)


def _parts(document: Document) -> Iterator[tuple[str, str]]:
    for found in document.fields:
        items = [n for n in found.lines if re.match(r" {0,2}- ", document.lines[n - 1])]
        yield document.written(found.lines), f"front matter {document.lines[found.lines[0] - 1]}"
        # The items of a known field hold for the whole file.
        for start, end in pairwise([*items, found.lines.stop] if found.role == "text" else []):
            yield document.written(range(start, end)), document.lines[start - 1]
    for section in document.sections:
        for heading in section.heading:
            lines = range(heading.lines[0], section.whole()[-1].lines[-1] + 1)
            yield document.written(lines), f"{'#' * section.level} {heading.text}"
        for kind, group in groupby(section.blocks, lambda block: block.kind):
            blocks = list(group)
            if kind in ("item", "row") and blocks[1:]:
                span = document.written(range(blocks[0].lines[0], blocks[-1].lines[-1] + 1))
                yield span, f"{'list' if kind == 'item' else 'table'} of {len(blocks)}"


def _shown(text: str, length: int = 100) -> str:
    """Cut short, a secret would no longer be recognised."""
    return "(it seems to hold a secret)" if find_secret(text) else one_line(text, length)
