"""Amnesia: one JSON file per entity, in its current or its legacy shape, and session logs.

A log is a file per day, with a `## project:NAME (HH:MM)` block per sitting.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.text.dates import read_date
from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.fields import (
    LooseFields,
    as_list,
    as_text,
    bare_key,
    paragraphs,
)
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.records import Record, RecordKind, clear_date, refusal, skipped

PLACE = ".claude/amnesia"
# Any one of these fields marks a file as an entity.
_ENTITY_FIELDS = {
    "entity",
    "client",  # the legacy name for `entity`
    "permanentfacts",
    "decisions",
    "currentstatus",
    "lastsession",
    "technicalnotes",
}
_TEXT_FIELDS = ("decision", "summary", "note", "fact", "text", "content")
_ROLES = ("user", "claude", "assistant", "agent", "ai")  # as an author, these name nobody
_ADVICE = f"Give the folder that holds memory/ and sessions/, usually {PLACE}."

_SITTING_TITLE = re.compile(
    r"(?P<prefix>(?:project|entity|client) ?: ?)?"
    r"(?P<entity>.+?)"
    r"(?: ?\((?P<time>\d\d?:\d\d[^()]*)\))?",
    re.I,
)


def is_present(folder: Path) -> bool:
    """Say whether a folder has either of the store's two folders."""
    return bool(store_files.child(folder, "memory", "sessions"))


def read(path: Path) -> list[Record]:
    """Return what a store holds, or one of its two folders, or one file."""
    records: list[Record] = []
    errors = []
    for file in _files(path):
        try:
            if file.suffix.lower() == ".md":
                records += parse_log(file.name, store_files.read_text(file))
            else:
                records += _read_entity(file)
        except MemtoadError as error:
            errors.append(error)
            records.append(skipped(file.name, error.message))
    if errors and len(errors) == len(records):  # not one file could be read
        raise refusal(errors[0].code, errors[0].message)
    return records


def _files(path: Path) -> list[Path]:
    folder = store_files.nested_store(path, PLACE)
    if path.is_file():
        found = [path] if path.suffix.lower() in (".json", ".md") else []
    elif is_present(folder):
        found = store_files.files_in(store_files.child(folder, "memory"), ".json")
        found += store_files.files_in(store_files.child(folder, "sessions"), ".md")
    else:
        found = store_files.files_in(folder, ".json", ".md")
    # A store with only hidden files, such as .gitkeep, is empty and not foreign.
    if not found and (path.is_file() or any(map(Path.is_file, folder.rglob("[!.]*")))):
        raise refusal("wrong_kind", f"{path} is not an Amnesia store", _ADVICE)
    return found


def _read_entity(path: Path) -> list[Record]:
    value = store_files.read_json(path)
    if not value:
        raise MemtoadError("empty_store", f"{path} is empty.")
    if not isinstance(value, dict) or _ENTITY_FIELDS.isdisjoint(map(bare_key, value)):
        raise MemtoadError("wrong_kind", f"{path} is not an Amnesia entity. Check the path.")
    fields = LooseFields(value)
    fields.drop("schema")
    name = fields.text("entity", "client") or path.stem
    updated = clear_date(fields.date("updatedat"))
    records = list(_entity_records(fields, name))
    for record in records:
        record.source = f"{path.name} {record.source}"
        record.entity = name
        record.store_day = updated
    return records or [skipped(path.name, "the entity has no content")]


def _entity_records(fields: LooseFields, name: str) -> Iterator[Record]:
    facts = LooseFields(fields.take("permanentfacts"), "items")
    metadata = LooseFields(facts.take("metadata"), "metadata")
    yield from _items("fact", "fact", facts.take("items"))
    yield from _items("decision", "decision", fields.take("decisions"))
    yield from _items("technical note", "lesson", fields.take("technicalnotes"))
    yield from _items("last session", "note", fields.take("lastsession"))
    status = LooseFields(fields.take("currentstatus"), "status")
    if lines := status.lines():
        yield Record("status", "status", "\n".join(lines))
    # The legacy shape has its metadata directly under the facts. Unknown fields are facts too.
    # Each names its entity, because `region: eu-west` alone means nothing in a search result.
    for number, line in enumerate([*metadata.lines(), *facts.lines(), *fields.lines()], 1):
        yield Record(f"metadata #{number}", "fact", f"{line} ({name})")


def _items(label: str, kind: RecordKind, value: object) -> Iterator[Record]:
    for number, item in enumerate(as_list(value), 1):
        if kind == "note" and not as_text(item):
            continue  # a new entity's last session is a form with blank fields
        fields = LooseFields(item, "text")
        record = Record(f"{label} #{number}", kind, date=fields.date("date"), tags=fields.tags())
        text = fields.text(*_TEXT_FIELDS)
        if text and kind in ("decision", "lesson"):  # the others keep a reason in their text
            record.why = fields.text("why", "reason", "rationale")
        if text and kind != "note" and as_text(fields.rest.get("author")).casefold() in _ROLES:
            fields.drop("author")
        record.text = fields.after(text)
        yield record


def parse_log(name: str, text: str) -> list[Record]:
    """Return a note for each sitting. The date is in the file's name, or else in its title."""
    date = name if read_date(name) else ""
    sittings = [Record(f"{name} #0", "note")]  # for any text before the first
    times = {}
    for section in Document(name, text).sections:
        title = _SITTING_TITLE.fullmatch(section.written)
        prose = section.body
        # Without a prefix or a time, a heading such as `## Next` belongs to the sitting before it.
        if section.level == 2 and title and (title["prefix"] or title["time"]):
            sittings.append(Record(f"{name} #{len(sittings)}", "note", entity=title["entity"]))
            times[sittings[-1]] = title["time"]
        elif section.level == 1 and not times:  # the log's title
            date = date or (section.written if read_date(section.written) else "")
        elif section.written.lower() != "summary":  # a note is a summary, and needs no such label
            prose = section.labelled
        sittings[-1].text = paragraphs(sittings[-1].text, prose)
    if not date and not times:
        raise MemtoadError("wrong_kind", f"{name} is not an Amnesia session log. Check the path.")
    for sitting in sittings:
        sitting.date = date
        if sitting.text and times.get(sitting):
            sitting.text += f"\n\nTime: {times[sitting]}"
    records = [sitting for sitting in sittings if sitting.text or sitting.entity]
    return records or [skipped(name, "the log has no sessions")]
