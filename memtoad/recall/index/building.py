"""Bringing the index up to date. Only entries whose text changed are read again."""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3

from memtoad import files
from memtoad.diary.model import ENTRY_FILES, Entry, Kind, Note, Session
from memtoad.diary.read.arc import read_arc
from memtoad.diary.read.entries import entry_texts, parse_entry
from memtoad.diary.read.links import cited_files
from memtoad.diary.read.session import parse_session
from memtoad.diary.read.unread import unread_text
from memtoad.diary.supersession import replaced_keys, successors
from memtoad.project import SESSION
from memtoad.recall import paths
from memtoad.recall.cues import cues
from memtoad.recall.index.queries import Index
from memtoad.recall.index.records import Count, SessionSummary, encode
from memtoad.recall.index.schema import DEFINITIONS
from memtoad.recall.index.session_texts import refresh_session_texts
from memtoad.recall.naming import label
from memtoad.text import markdown
from memtoad.text.path_forms import composed
from memtoad.text.words import searchable

# More than any briefing has room for, and little enough to load at every session's start.
_KEPT_NOTES = 50
_KEPT_BRANCHES = 50
_KEPT_OPEN_ITEMS = 200
_KEPT_CHARACTERS = 2000
_HASH_BYTES = 12  # 96 bits never collide by chance
# Labels such as `**Why**:` are in every entry, so a query must not find them.
_FIELD_LABEL = re.compile(r"^\*\*[A-Za-z ]{3,10}(?:\*\*:|:\*\*)", re.M)


def refresh(db: sqlite3.Connection, index: Index, stamps: dict[str, str]) -> None:
    """Read the files whose stamps differ, inside the caller's transaction."""
    indexed = index.stamps()  # another process may have done the work while this one waited
    if not indexed:
        for definition in DEFINITIONS:
            db.execute(definition)
    kinds = {name: kind for kind, name in ENTRY_FILES.items()}
    changed = [name for name in stamps if stamps[name] != indexed.get(name)]
    for name in changed:
        text = files.read_text(index.project.diary_path(name)) or ""
        _store_fact(db, f"conflicted {name}", bool(markdown.conflict_lines(text)))
        _store_fact(db, f"unread {name}", [found.line for found in unread_text(name, text)])
        _store_fact(db, f"arc {name}", read_arc(text)[:_KEPT_CHARACTERS])
        if name == SESSION:
            session = parse_session(text)
            _store_fact(db, "session", _summarise_session(session))
            refresh_session_texts(db, session)
        else:
            _refresh_entries(db, kinds[name], text)
    if any(name in kinds for name in changed):
        _refresh_successors(db, index)
        _refresh_counts(db)
        _refresh_versions(db)
    _store_fact(db, "stamps", stamps)


def _store_fact(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, encode(value)))


def _summarise_session(session: Session) -> SessionSummary:
    latest = _latest_notes(session.notes)
    return SessionSummary(
        state=session.state,
        state_updated=session.state_updated,
        notes=[note._replace(text=note.text[:_KEPT_CHARACTERS]) for note in latest],
        open_items=[item[:_KEPT_CHARACTERS] for item in session.open_items[:_KEPT_OPEN_ITEMS]],
        note_count=len(session.notes),
        open_item_count=len(session.open_items),
    )


def _refresh_entries(db: sqlite3.Connection, kind: Kind, text: str) -> None:
    # Each hash has a list, because the same text may be in the file twice.
    unclaimed: dict[bytes, list[tuple[int, int]]] = {}
    query = "SELECT id, hash, line FROM entries WHERE kind = ?"
    for number, text_hash, line in db.execute(query, [kind]):
        unclaimed.setdefault(text_hash, []).append((number, line))

    moved = []
    for entry_text, line, is_digest in entry_texts(text):
        text_hash = hashlib.blake2b(entry_text.encode(), digest_size=_HASH_BYTES).digest()
        text_hash += bytes([is_digest])
        if not unclaimed.get(text_hash):
            _insert(db, parse_entry(kind, entry_text, line, digest=is_digest), text_hash)
            continue
        number, old_line = unclaimed[text_hash].pop()
        if line != old_line:
            moved.append((line, number))
    db.executemany("UPDATE entries SET line = ? WHERE id = ?", moved)

    gone = []
    for rows in unclaimed.values():
        gone += [number for number, _line in rows]
    if gone:
        _delete(db, gone)


def _delete(db: sqlite3.Connection, numbers: list[int]) -> None:
    listed = ", ".join(map(str, numbers))
    for table in ("entries", "records", "names", "tags", "claims", "cues"):
        db.execute(f"DELETE FROM {table} WHERE id IN ({listed})")
    db.execute(f"DELETE FROM words WHERE rowid IN ({listed})")


def _insert(db: sqlite3.Connection, entry: Entry, text_hash: bytes) -> None:
    row = {
        "hash": text_hash,
        "kind": entry.kind,
        "key": entry.key,
        "day": entry.day.iso(),  # as text, this sorts the way that a Date does
        "line": entry.line,
        "guards": bool(entry.forbid),
        "guards_commands": bool(entry.forbid_command),
        "replaces": bool(replaced_keys(entry)),
        "status": entry.status,
    }
    marks = ", ".join(f":{column}" for column in row)
    number = db.execute(f"INSERT INTO entries ({', '.join(row)}) VALUES ({marks})", row).lastrowid
    db.execute("INSERT INTO records VALUES (?, ?)", (number, encode(entry)))
    db.execute(
        "INSERT INTO names VALUES (?, ?, ?, ?)", (number, entry.slug, label(entry), entry.pinned)
    )

    name = " ".join([entry.heading_name, *entry.supersedes])
    occasion = " ".join([entry.when, *entry.tags])
    body = _FIELD_LABEL.sub("", entry.body)
    db.execute(
        "INSERT INTO words (rowid, name, cue, statement, body) VALUES (?, ?, ?, ?, ?)",
        (number, *map(searchable, (name, occasion, entry.statement, body))),
    )
    for tag in entry.tags:
        db.execute("INSERT INTO tags VALUES (?, ?)", (number, tag.casefold()))
    for cue in cues(entry):
        db.execute("INSERT OR IGNORE INTO cues VALUES (?, ?, ?, ?)", (cue.anchor(), *cue, number))
    for claim in paths.claims(entry.applies_to, cited_files(composed(entry.body))):
        db.execute(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?)",
            (claim.anchor(), claim.pattern, claim.applies, json.dumps(claim.exclusions), number),
        )


def _refresh_successors(db: sqlite3.Connection, index: Index) -> None:
    """Apply the diary's rule of supersession, loading only the entries that take part in it."""
    replacing = db.execute("SELECT id FROM entries WHERE replaces ORDER BY kind, line").fetchall()
    replaced = successors(index.entry(number) for (number,) in replacing)
    for number, key, stored in db.execute("SELECT id, key, successor FROM entries").fetchall():
        successor = replaced.get(key)
        if successor != stored:
            db.execute("UPDATE entries SET successor = ? WHERE id = ?", (successor, number))
            status = index.entry(number).status
            db.execute("UPDATE entries SET status = ? WHERE id = ?", (status, number))


def _refresh_versions(db: sqlite3.Connection) -> None:
    """Join them here, because a session's start cannot afford the query."""
    version = "hex(substr(hash, 1, 4)) || ' ' || key"  # four bytes tell one entry's texts apart
    query = f"SELECT ifnull(group_concat({version}, char(10)), '') FROM entries"
    [versions] = db.execute(f"{query} WHERE status = 'active'").fetchone()
    _store_fact(db, "versions", versions)
    edition = hashlib.blake2b(versions.encode(), digest_size=_HASH_BYTES).hexdigest()
    _store_fact(db, "edition", edition)


def _refresh_counts(db: sqlite3.Connection) -> None:
    query = "SELECT count(*), count(CASE status WHEN 'active' THEN 1 END) FROM entries"
    for kind in ENTRY_FILES:
        total, active = db.execute(f"{query} WHERE kind = ?", [kind]).fetchone()
        _store_fact(db, f"count {kind}", Count(total, active))


def _latest_notes(notes: list[Note]) -> list[Note]:
    """Keep each recent branch's last note too, so that a busy work tree cannot push it out."""
    ordered = sorted(notes, key=lambda note: note.day, reverse=True)
    kept = ordered[:_KEPT_NOTES]
    branches = {note.branch for note in kept}
    for note in ordered[_KEPT_NOTES:]:
        if note.branch and note.branch not in branches and len(branches) < _KEPT_BRANCHES:
            branches.add(note.branch)
            kept.append(note)
    return kept
