"""The rows that stand for an entry in the index's tables."""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3
from typing import NamedTuple

from memtoad.diary.model import Entry, replaced_keys
from memtoad.diary.read.links import cited_files
from memtoad.diary.stale.paths import cited_paths
from memtoad.recall import paths
from memtoad.recall.cues import cues
from memtoad.recall.index.records import encode
from memtoad.recall.naming import label
from memtoad.text.path_forms import composed
from memtoad.text.words import searchable

_HASH_BYTES = 12  # 96 bits never collide by chance
# Labels such as `**Why**:` are in every entry, so a query must not find them.
_FIELD_LABEL = re.compile(r"^\*\*[A-Za-z ]{3,10}(?:\*\*:|:\*\*)", re.M)


class NewEntry(NamedTuple):
    """An entry that was just read, with its `source` and `place` as the schema describes them."""

    entry: Entry
    source: bytes
    place: int


def text_hash(text: str) -> bytes:
    """Return what tells a text from every other."""
    return hashlib.blake2b(text.encode(), digest_size=_HASH_BYTES).digest()


def delete_entries(db: sqlite3.Connection, numbers: list[int]) -> None:
    """Take entries out of every table."""
    listed = ", ".join(map(str, numbers))
    for table in ("entries", "records", "names", "tags", "claims", "cues"):
        db.execute(f"DELETE FROM {table} WHERE id IN ({listed})")
    db.execute(f"DELETE FROM words WHERE rowid IN ({listed})")


def insert_entries(db: sqlite3.Connection, new: list[NewEntry]) -> None:
    """Fill the tables in turn, because going entry by entry takes a third longer."""
    [highest] = db.execute("SELECT ifnull(max(id), 0) FROM entries").fetchone()
    entries = {}
    for number, found in enumerate(new, highest + 1):
        _insert_listing(db, number, found)
        entries[number] = found.entry
    for insert in (_insert_record, _insert_names, _insert_words, _insert_cues, _insert_claims):
        for number, entry in entries.items():
            insert(db, number, entry)


def _insert_listing(db: sqlite3.Connection, number: int, found: NewEntry) -> None:
    entry, source, place = found
    entry_hash = text_hash(entry.text) + bytes([entry.digest])
    row = {
        "id": number,
        "source": source,
        "hash": entry_hash,
        # Four bytes tell one entry's texts apart.
        "version": f"{entry_hash[:4].hex().upper()} {entry.key}",
        "kind": entry.kind,
        "key": entry.key,
        "day": entry.day.iso(),  # as text, this sorts the way that a Date does
        "place": place,
        "guards": bool(entry.forbid),
        "guards_commands": bool(entry.forbid_command),
        "replaces": bool(replaced_keys(entry)),
        "status": entry.status,
    }
    marks = ", ".join(f":{column}" for column in row)
    db.execute(f"INSERT INTO entries ({', '.join(row)}) VALUES ({marks})", row)


def _insert_record(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    row = (number, encode(entry), json.dumps(cited_paths(entry)))
    db.execute("INSERT INTO records VALUES (?, ?, ?)", row)


def _insert_names(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    row = (number, entry.slug, label(entry), entry.pinned)
    db.execute("INSERT INTO names VALUES (?, ?, ?, ?)", row)
    for tag in entry.tags:
        db.execute("INSERT INTO tags VALUES (?, ?)", (number, tag.casefold()))


def _insert_words(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    name = " ".join([entry.heading_name, *entry.supersedes])
    occasion = " ".join([entry.when, *entry.tags])
    body = _FIELD_LABEL.sub("", entry.body)
    db.execute(
        "INSERT INTO words (rowid, name, cue, statement, body) VALUES (?, ?, ?, ?, ?)",
        (number, *map(searchable, (name, occasion, entry.statement, body))),
    )


def _insert_cues(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    for cue in cues(entry):
        db.execute("INSERT OR IGNORE INTO cues VALUES (?, ?, ?, ?)", (cue.anchor(), *cue, number))


def _insert_claims(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    for claim in paths.claims(entry.applies_to, cited_files(composed(entry.body))):
        db.execute(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?)",
            (claim.anchor(), claim.pattern, claim.applies, json.dumps(claim.exclusions), number),
        )
