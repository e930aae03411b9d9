"""Amnesia: one JSON file per entity, in its current or its legacy shape, and session logs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memtoad.errors import MemtoadError
from memtoad_tools.importers import amnesia_logs, sources
from memtoad_tools.importers.fields import Fields, as_fields, as_list, as_text, bare_key
from memtoad_tools.importers.records import Kind, Record, refusal, skipped

_PARTS = set("entity client permanentfacts currentstatus lastsession technicalnotes".split())
_TEXT_NAMES = ("decision", "summary", "note", "fact", "text", "content")


def read(path: Path) -> list[Record]:
    """Return what a store holds, or one of its two folders, or one file."""
    records: list[Record] = []
    problems = []
    for file in _files(path):
        try:
            is_log = file.suffix.lower() == ".md"
            records += amnesia_logs.read_log(file) if is_log else _read_entity(file)
        except MemtoadError as error:
            problems.append(error)
            records.append(skipped(file.name, error.message))
    if problems and len(problems) == len(records):
        raise refusal(problems[0].code, problems[0].message, "")
    return records


def _files(path: Path) -> list[Path]:
    folder = sources.nested_store(path, "amnesia")
    memory, sessions = sources.child(folder, "memory"), sources.child(folder, "sessions")
    if path.is_file():
        found = [path] if path.suffix.lower() in (".json", ".md") else []
    elif memory or sessions:
        found = sources.files_in(memory, ".json") + sources.files_in(sessions, ".md")
    else:
        found = sources.files_in(folder, ".json", ".md")
    if not found and (path.is_file() or any(file.is_file() for file in folder.rglob("[!.]*"))):
        advice = "Give the folder that holds memory/ and sessions/, usually .claude/amnesia."
        raise refusal("wrong_kind", f"{path} is not an Amnesia store", advice)
    return found


def _read_entity(path: Path) -> list[Record]:
    value = sources.read_json(path)
    if not value:
        raise MemtoadError("empty_store", f"{path} is empty.")
    if not isinstance(value, dict) or not {*_PARTS, "decisions"} & set(map(bare_key, value)):
        raise MemtoadError("wrong_kind", f"{path} is not an Amnesia entity. Check the path.")
    fields = Fields(value)
    fields.drop("schema")
    name = fields.text("entity", "client") or path.stem
    updated = fields.date("updatedat")
    records = list(_entity_records(fields, name))
    for record in records:
        record.source = f"{path.name} {record.source}"
        record.entity, record.store_date = name, updated
    return records or [skipped(path.name, "the entity has no content")]


def _entity_records(fields: Fields, name: str) -> Iterator[Record]:
    facts = as_fields(fields.take("permanentfacts"), "items")
    metadata = as_fields(facts.take("metadata"), "metadata")
    yield from _items("fact", "fact", facts.take("items"))
    yield from _items("decision", "decision", fields.take("decisions"))
    yield from _items("technical note", "lesson", fields.take("technicalnotes"))
    yield from _items("last session", "note", fields.take("lastsession"))
    status = as_fields(fields.take("currentstatus"), "status")
    if lines := status.lines():
        yield Record("status", "status", "\n".join(lines))
    # The legacy shape has its metadata directly under the facts. Unknown fields are facts too.
    # Each names its entity, because `region: eu-west` alone means nothing in a search result.
    for number, line in enumerate([*metadata.lines(), *facts.lines(), *fields.lines()], 1):
        yield Record(f"metadata #{number}", "fact", f"{line} ({name})")


def _items(label: str, kind: Kind, value: Any) -> Iterator[Record]:
    for number, item in enumerate(as_list(value), 1):
        if kind == "note" and not as_text(item):
            continue  # a new entity's last session is a form with blank fields
        fields = as_fields(item, "text")
        record = Record(f"{label} #{number}", kind, date=fields.date("date"), tags=fields.tags())
        text = fields.text(*_TEXT_NAMES)
        if text and kind in ("decision", "lesson"):
            record.why = fields.text("why", "reason", "rationale")
        record.text = fields.after(text)
        yield record
