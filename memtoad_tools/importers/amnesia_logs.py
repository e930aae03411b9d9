"""Amnesia's session logs: a file per day, with a `## project:NAME (HH:MM)` block per sitting."""

import re
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.text import dates
from memtoad_tools.importers import sources
from memtoad_tools.importers.fields import paragraphs
from memtoad_tools.importers.records import Record, skipped
from memtoad_tools.importers.sections import Section, split_sections

_BLOCK = re.compile(r"(?:(?:project|entity|client) ?: ?)?(.+?)(?: ?\((\d\d?:\d\d[^()]*)\))?", re.I)


def read_log(path: Path) -> list[Record]:
    """Return a note for each block of a day's log."""
    return parse_log(path.name, sources.read_text(path))


def parse_log(name: str, text: str) -> list[Record]:
    """Read a log's text. Its date is in the file's name, or else in its title."""
    blocks: list[tuple[str, str, list[Section]]] = [("", "", [])]
    date = name if dates.read_date(name) else ""
    for section in split_sections(text):
        found = _BLOCK.fullmatch(section.title)
        if found and section.level == 2 and (found.start(1) or found[2]):
            blocks.append((found[1], found[2] or "", [Section(0, "", section.body)]))
        elif section.level == 1 and len(blocks) == 1:
            date = date or (section.title if dates.read_date(section.title) else "")
            blocks[0][2].append(Section(0, "", section.body))
        else:
            blocks[-1][2].append(section)
    if not date and len(blocks) == 1:
        raise MemtoadError("wrong_kind", f"{name} is not an Amnesia session log. Check the path.")
    records = []
    for number, (entity, time, sections) in enumerate(blocks):
        body = paragraphs(*map(_prose, sections))
        if body or number:
            body = body and paragraphs(body, time and f"Time: {time}")
            records.append(Record(f"{name} #{number}", "note", body, date=date, entity=entity))
    return records or [skipped(name, "the log has no sessions")]


def _prose(section: Section) -> str:
    return section.body if section.title.lower() == "summary" else section.labelled
