"""From a batch that has passed `validate` to typed values. Past this point there is no JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from memtoad.diary.model import Kind, Note
from memtoad.diary.write.batch import Batch
from memtoad.diary.write.changes import (
    Amendment,
    Draft,
    EntryChanges,
    Fold,
    ItemText,
    NewNote,
    Retirement,
    SessionChanges,
)
from memtoad.diary.write.identity import status_slug
from memtoad.text.dates import Date, read_date, today

_Fields = dict[str, Any]


def entry_changes(batch: Batch) -> EntryChanges:
    """Return what the batch asks of the decisions and lessons."""
    changes = EntryChanges(drafts=[], amendments=[], retirements=[], folds=[])
    for at, fields in _listed(batch, "decisions"):
        changes.drafts.append(_draft(at, "decision", fields["text"], fields))
    for at, fields in _listed(batch, "lessons"):
        changes.drafts.append(_draft(at, "lesson", fields["rule"], fields))
    for at, fields in _listed(batch, "entities"):
        changes.drafts.extend(_entity_drafts(at, fields))
    for at, fields in _listed(batch, "amend"):
        changes.amendments.append(_amendment(at, fields))
    for at, fields in _listed(batch, "retire"):
        day = _given_day(fields) or today()
        changes.retirements.append(Retirement(at, fields["slug"], day, fields.get("reason", "")))
    for at, fields in _listed(batch, "fold"):
        changes.folds.append(Fold(at, fields["slug"], fields["into"], fields.get("clause")))
    return changes


def session_changes(batch: Batch, branch: str) -> SessionChanges:
    """Return what the batch asks of the session file, when it is saved on `branch`."""
    notes = []
    if "note" in batch:
        notes.append(NewNote("note", Note(batch["note"], today(), branch)))
    for at, fields in _listed(batch, "notes"):
        notes.append(NewNote(at, _note(fields, branch)))
    return SessionChanges(
        state=batch.get("state"),
        notes=notes,
        to_close=[ItemText(at, text) for at, text in _listed(batch, "close_items")],
        to_open=[ItemText(at, text) for at, text in _listed(batch, "open_items")],
    )


def _listed(fields: _Fields, name: str) -> Iterator[tuple[str, Any]]:
    """Yield each value of a list, after its place."""
    for index, value in enumerate(fields.get(name, ())):
        yield f"{name}[{index}]", value


def _given_day(fields: _Fields) -> Date:
    return read_date(fields.get("date", ""))


def _draft(at: str, kind: Kind, text: str, fields: _Fields) -> Draft:
    as_given = {name: value for name, value in fields.items() if name in Draft._fields}
    return Draft(kind, text, at=at, day=_given_day(fields))._replace(**as_given)


def _amendment(at: str, fields: _Fields) -> Amendment:
    as_given = {name: value for name, value in fields.items() if name in Amendment._fields}
    return Amendment(at, fields["slug"], text=fields.get("rule"))._replace(**as_given)


def _entity_drafts(at: str, fields: _Fields) -> Iterator[Draft]:
    """An entity is no more than a tag on decisions: one for its status, and one for each fact."""
    name = fields["name"].strip()
    day = _given_day(fields)
    if "status" in fields:
        yield Draft(
            "decision",
            fields["status"],
            at=f"{at}.status",
            slug=status_slug(name),
            day=day,
            replace=True,
            tags=[name, "status"],
        )
    for place, fact in _listed(fields, "facts"):
        yield Draft("decision", fact, at=f"{at}.{place}", day=day, tags=[name, "fact"])


def _note(fields: _Fields, current_branch: str) -> Note:
    tags = fields.get("tags", [])
    if day := _given_day(fields):  # the branch of today says nothing about another day
        return Note(fields["text"], day, fields.get("branch", ""), tags)
    return Note(fields["text"], today(), fields.get("branch", current_branch), tags)
