"""`entity`."""

import re
import sys
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.errors import UsageError
from memtoad.project import current_project
from memtoad.text.lines import one_line
from memtoad_tools.entities import Entity, all_entities, find_entity

_COLUMNS = ("name", "facts", "decisions", "lessons", "notes", "last_session", "status")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="*",
        metavar="NAME",
        help="`list` (the default), an entity's name, or `show NAME` for one that is called list",
    )


def run(args: Namespace) -> Result:
    diary = Diary.read(current_project())
    if args.name in ([], ["list"]):
        rows = [found.overview() for found in all_entities(diary)]
        return Result(
            rows, _table(rows) if rows else "No entities: nothing in the diary has a tag."
        )
    name = " ".join(args.name[1:] if args.name[0] == "show" and args.name[1:] else args.name)
    if not name.strip():
        raise UsageError("Give an entity's name. `entity list` shows them.")
    found = find_entity(diary, name)
    return Result(found.details(), _printable(_page(found)))


def _table(rows: list[dict[str, object]]) -> str:
    titles = [name.replace("_", " ").capitalize() for name in _COLUMNS]
    cells = [[_cell(row[name]) for name in _COLUMNS] for row in rows]
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(titles, *cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, r, widths)).rstrip() for r in (titles, *cells))
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(title, overflow="fold") for title in titles), box=None, pad_edge=False)
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    return captured.get()


def _cell(value: object) -> str:
    return "-" if value is None else _printable(one_line(str(value).replace("\n", "; ")))


def _page(found: Entity) -> str:
    sections = {
        "Status": [_entry(found.status)] if found.status else [],
        **{name.capitalize(): list(map(_entry, group)) for name, group in found.groups.items()},
        "Last session": list(map(_note, found.notes[:1])),
        "Earlier notes": list(map(_note, found.notes[1:])),
    }
    blocks = ["\n".join([f"{title}:", *items]) for title, items in sections.items() if items]
    return "\n\n".join([found.name, *blocks])


def _entry(entry: Entry) -> str:
    ended = f"superseded by {entry.superseded_by}" if entry.superseded_by else entry.status
    labels = [entry.slug, entry.date, "" if entry.status == "active" else ended]
    why = entry.why and f"\nWhy: {entry.why}"
    return _item(f"{entry.statement}{why}\n({', '.join(filter(None, labels))})")


def _note(note: Note) -> str:
    branch = note.branch and f" on {note.branch}"
    return _item(f"{note.day.iso()}{branch}: {note.text}")


def _item(text: str) -> str:
    return "- " + re.sub(r"\n+", "\n  ", text)


def _printable(text: str) -> str:
    """The diary's text must not drive the terminal."""
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
