"""Amnesia's session logs: a file per day, with a `## project:NAME (HH:MM)` block per sitting."""

import re
from dataclasses import dataclass, field

from memtoad.errors import MemtoadError
from memtoad.text.dates import read_date
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.parsing.sections import Section, split_sections
from memtoad_tools.importers.records import Record, skipped

_SITTING_TITLE = re.compile(
    r"(?P<prefix>(?:project|entity|client) ?: ?)?"
    r"(?P<entity>.+?)"
    r"(?: ?\((?P<time>\d\d?:\d\d[^()]*)\))?",
    re.I,
)


@dataclass
class _Sitting:
    entity: str = ""
    time: str = ""
    texts: list[str] = field(default_factory=list)


def parse_log(name: str, text: str) -> list[Record]:
    """Return a note for each sitting. The date is in the file's name, or else in its title."""
    date = name if read_date(name) else ""
    preamble = _Sitting()
    sittings = [preamble]
    for section in split_sections(text):
        if sitting := _sitting_started_by(section):
            sittings.append(sitting)
        elif section.level == 1 and sittings[-1] is preamble:  # the log's title
            if not date and read_date(section.title):
                date = section.title
            preamble.texts.append(section.body)
        elif section.title.lower() == "summary":  # a note is a summary, and needs no such label
            sittings[-1].texts.append(section.body)
        else:
            sittings[-1].texts.append(section.labelled)
    if not date and sittings[-1] is preamble:
        raise MemtoadError("wrong_kind", f"{name} is not an Amnesia session log. Check the path.")

    records = []
    for number, sitting in enumerate(sittings):
        body = paragraphs(*sitting.texts)
        if not body and sitting is preamble:
            continue
        if body and sitting.time:
            body = paragraphs(body, f"Time: {sitting.time}")
        records.append(Record(f"{name} #{number}", "note", body, date=date, entity=sitting.entity))
    return records or [skipped(name, "the log has no sessions")]


def _sitting_started_by(section: Section) -> _Sitting | None:
    """Without a prefix or a time, a heading such as `## Next` belongs to the sitting before it."""
    title = _SITTING_TITLE.fullmatch(section.title)
    if section.level == 2 and title and (title["prefix"] or title["time"]):
        return _Sitting(title["entity"], title["time"] or "", [section.body])
    return None
