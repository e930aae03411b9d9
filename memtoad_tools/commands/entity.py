"""`entity`: show what the diary holds on a client or a service.

An entity is a tag, in any letter case. `save` sets its status, which is the decision
`NAME-status`, and adds facts, which are decisions tagged `fact`. Other entries and notes join
it through `tags`.

    {"entities": [{"name": "acme", "status": "Live.", "facts": ["Pays monthly."]}]}
"""

import re
import sys
from argparse import ArgumentParser, Namespace

from rich.table import Table

from memtoad.commands import Result
from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.errors import UsageError
from memtoad.project import current_project
from memtoad.text.lines import one_line
from memtoad.text.printing import printable
from memtoad_tools.entities import Entity, all_entities, find_entity
from memtoad_tools.tables import fitted

# The fields of an overview that the table shows, and their titles.
_COLUMNS = {
    "name": "Name",
    "facts": "Facts",
    "decisions": "Decisions",
    "lessons": "Lessons",
    "notes": "Notes",
    "last_session": "Last session",
    "status": "Status",
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="*",
        metavar="NAME",
        help="`list` (the default), an entity's name, or `show NAME` for one that is called list",
    )


def run(args: Namespace) -> Result:
    diary = Diary.read(current_project())
    words = args.name
    if words in ([], ["list"]):
        return _listing(all_entities(diary))
    if words[0] == "show" and len(words) > 1:  # alone, `show` is a name
        words = words[1:]
    name = " ".join(words)
    if not name.strip():
        raise UsageError("Give an entity's name. `entity list` shows them.")
    entity = find_entity(diary, name)
    return Result(entity.details(), _page(entity))


def _listing(entities: list[Entity]) -> Result:
    if not entities:
        return Result([], "No entities: nothing in the diary has a tag.")
    overviews = [entity.overview() for entity in entities]
    rows = []
    for overview in overviews:
        rows.append([_cell(overview[name]) for name in _COLUMNS])
    if sys.stdout.isatty():
        table = Table(*_COLUMNS.values(), box=None, pad_edge=False)
        return Result(overviews, fitted(table, rows))
    return Result(overviews, _plain_table(rows))


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return printable(one_line(str(value).replace("\n", "; ")))


def _plain_table(rows: list[list[str]]) -> str:
    """Keep each entity on one line, for the program that reads the pipe."""
    rows = [list(_COLUMNS.values()), *rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _page(entity: Entity) -> str:
    sections = {}
    if entity.status:
        sections["Status"] = [_entry_item(entity.status)]
    for role, entries in entity.groups.items():
        sections[role.capitalize()] = [_entry_item(entry) for entry in entries]
    notes = [_note_item(note) for note in entity.notes]
    sections["Last session"] = notes[:1]
    sections["Earlier notes"] = notes[1:]
    blocks = [entity.name]
    for title, items in sections.items():
        if items:
            blocks.append("\n".join([f"{title}:", *items]))
    return "\n\n".join(blocks)


def _entry_item(entry: Entry) -> str:
    labels = [entry.slug]
    if entry.date:
        labels.append(entry.date)
    if entry.superseded_by:
        labels.append(f"superseded by {entry.superseded_by}")
    elif not entry.is_active:
        labels.append(entry.status)
    lines = [entry.statement]
    if entry.why:
        lines.append(f"Why: {entry.why}")
    lines.append(f"({', '.join(labels)})")
    return _list_item("\n".join(lines))


def _note_item(note: Note) -> str:
    when = note.day.iso()
    if note.branch:
        when += f" on {note.branch}"
    return _list_item(f"{when}: {note.text}")


def _list_item(text: str) -> str:
    return "- " + re.sub(r"\n+", "\n  ", text)
