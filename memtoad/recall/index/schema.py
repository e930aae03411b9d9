"""The index's tables and the values in them. Each build has its own index, so none migrates."""

from __future__ import annotations

import json
import sqlite3
from typing import Any, NamedTuple

from memtoad.diary.model import Entry, Kind, Note, State
from memtoad.text.dates import Date

# Level 2 also covers letters with two accents, as in Vietnamese. Older SQLite rejects it.
_DIACRITICS_LEVEL = 2 if sqlite3.sqlite_version_info >= (3, 27) else 1
TOKENIZER = f"porter unicode61 remove_diacritics {_DIACRITICS_LEVEL}"

# An entry is known by one number, which is its rowid in `entries`, `records` and `words`.
DEFINITIONS = (
    # What is known of the diary as a whole, such as the session's summary.
    "CREATE TABLE facts (name PRIMARY KEY, value)",
    # `place` is the line less the file's number of lines, so an entry added on top moves no other.
    # `hash` is of the entry's text, and `source` of all that was read in order to find that text.
    # `status` and `successor` take the other entries into account; the record does not.
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, source, hash, kind, key, day, place, "
    "slug, label, area, pinned, guards, replaces, status, successor)",
    "CREATE INDEX pins ON entries (id) WHERE pinned",
    "CREATE INDEX guarding ON entries (kind, place) WHERE guards",
    "CREATE INDEX by_key ON entries (key)",
    "CREATE INDEX by_date ON entries (kind, status, day DESC, place)",
    # Each whole `Entry`, as its own text reads, and the paths that it cites.
    # They lie apart, because a briefing names hundreds of entries and loads only a few.
    "CREATE TABLE records (id INTEGER PRIMARY KEY, record, cited_paths)",
    "CREATE TABLE tags (id, tag)",
    # One row for each `paths.Claim`.
    "CREATE TABLE claims (anchor, pattern, applies, exclusions, id, "
    "PRIMARY KEY (anchor, pattern, applies, exclusions, id)) WITHOUT ROWID",
    # One row for each `On error` text.
    "CREATE TABLE cues (anchor, text, id, PRIMARY KEY (anchor, text, id)) WITHOUT ROWID",
    f"CREATE VIRTUAL TABLE words USING fts5 (name, cue, statement, body, tokenize = '{TOKENIZER}')",
    # One row for each note and open item.
    "CREATE VIRTUAL TABLE session_texts USING fts5 "
    f"(kind UNINDEXED, date UNINDEXED, text, respelled, tokenize = '{TOKENIZER}')",
)

# One weight for each column of `words`: the slug, When and tags, the statement, the whole text.
# Low weights make repeats saturate more slowly.
SCORE = "bm25(words, 1.5, 3.0, 0.3, 0.6)"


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
    area: str  # the folder or the kind of file that it applies to, if any


_TYPES = {record.__name__: record for record in (Date, Entry, Note, SessionSummary, State)}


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
