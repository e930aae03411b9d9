"""The typed values that the index keeps, and how they are stored."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from memtoad.diary.model import Entry, Kind, Note, State
from memtoad.text.dates import Date


class SessionSummary(NamedTuple):
    """The start of the session file, which is as much of it as a briefing can use."""

    state: str
    state_updated: Date
    notes: list[Note]  # the latest first
    open_items: list[str]
    note_count: int  # of the whole file
    open_item_count: int
    states: list[State]  # of all branches
    newer_state: State = State()


class Name(NamedTuple):
    """What a list of names needs of an entry."""

    number: int
    kind: Kind
    slug: str
    label: str  # the slug, with a hint if it says little


class Count(NamedTuple):
    """How many entries of one kind there are."""

    total: int
    active: int


_TYPES = {record.__name__: record for record in (Count, Date, Entry, Note, SessionSummary, State)}


def encode(value: object) -> str:
    """Write a value as JSON. A record is stored field by field, so it may gain fields freely."""
    return json.dumps(_tagged(value))


def decode(text: str) -> Any:
    """Return the value that `encode` was given."""
    return _DECODER.decode(text)


def _tagged(value: object) -> object:
    """Name each record's type, since JSON would turn it into a bare list."""
    if not isinstance(value, (list, tuple)):
        return value
    members = [_tagged(member) for member in value]
    name = type(value).__name__
    if name in _TYPES:
        return {"type": name, "fields": members}
    return members


def _untagged(mapping: dict[str, Any]) -> object:
    if "type" in mapping:
        return _TYPES[mapping["type"]](*mapping["fields"])
    return mapping


_DECODER = json.JSONDecoder(object_hook=_untagged)
