"""Bringing the index up to date. Only entries whose text changed are read again."""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3

from memtoad import files
from memtoad.diary.model import ENTRY_FILES, Entry
from memtoad.diary.read.entries import entry_texts, parse_entry
from memtoad.diary.read.links import cited_files
from memtoad.diary.read.session import parse_session
from memtoad.project import SESSION, Project
from memtoad.text import globs, markdown
from memtoad.text.words import searchable

_KEPT_NOTES = 50
_KEPT_ITEMS = 200
# `entries` is narrow, because every line number in it moves when an entry is added on top.
_TABLES = {
    "facts": "TABLE facts (name PRIMARY KEY, value)",
    "entries": "TABLE entries (id INTEGER PRIMARY KEY, hash, kind, key, day, line, guard, "
    "status, successor, own_status, own_successor)",
    "texts": "TABLE texts (id INTEGER PRIMARY KEY, slug, statement, summary, text)",
    "reversals": "TABLE reversals (id, old_key, slug)",
    "tags": "TABLE tags (id, tag)",
    "paths": "TABLE paths (anchor, pattern, applies, id, "
    "PRIMARY KEY (anchor, pattern, applies, id)) WITHOUT ROWID",
    "words": "VIRTUAL TABLE words USING fts5 (name, cue, statement, body, "
    "tokenize = 'porter unicode61 remove_diacritics 2')",
}
_INDEXES = ("entries (key)", "entries (kind, status, day DESC, line)", "reversals (old_key)")


def refresh(
    db: sqlite3.Connection, project: Project, old: dict[str, str], new: dict[str, str]
) -> None:
    """Read the files whose stamps differ, inside the caller's transaction."""
    if old.get("engine") != new["engine"]:
        old = {}
        for name, definition in _TABLES.items():
            db.execute(f"DROP TABLE IF EXISTS {name}")
            db.execute(f"CREATE {definition}")
        for number, definition in enumerate(_INDEXES):
            db.execute(f"CREATE INDEX by_{number} ON {definition}")
    facts: dict[str, object] = {"stamps": new}
    for kind, name in {**ENTRY_FILES, "session": SESSION}.items():
        if old.get(name) != new[name]:
            text = files.read_text(project.path(name)) or ""
            facts[f"conflicted {name}"] = bool(markdown.conflict_lines(text))
            if name == SESSION:
                facts["session"] = _session_facts(text)
            else:
                _refresh_entries(db, kind, text)
    if any(old.get(name) != new[name] for name in ENTRY_FILES.values()):
        _apply_reversals(db)
        query = "SELECT kind, count(*), sum(status = 'active') FROM entries GROUP BY kind"
        counted = {kind: (total, active) for kind, total, active in db.execute(query)}
        facts["counts"] = {kind: counted.get(kind, (0, 0)) for kind in ENTRY_FILES}
    rows = [(name, json.dumps(value)) for name, value in facts.items()]
    db.executemany("REPLACE INTO facts VALUES (?, ?)", rows)


def _session_facts(text: str) -> dict[str, object]:
    session = parse_session(text)
    latest = sorted(session.notes, key=lambda note: note.day, reverse=True)[:_KEPT_NOTES]
    return {
        "updated": session.updated,
        "state": session.state,
        "notes": [{**note._asdict(), "text": note.text[:2000]} for note in latest],
        "items": [item[:2000] for item in session.open_items[:_KEPT_ITEMS]],
        "note_count": len(session.notes),
        "item_count": len(session.open_items),
    }


def _refresh_entries(db: sqlite3.Connection, kind: str, text: str) -> None:
    known: dict[bytes, list[tuple[int, int]]] = {}
    for number, digest, line in db.execute(
        "SELECT id, hash, line FROM entries WHERE kind = ?", [kind]
    ):
        known.setdefault(digest, []).append((number, line))
    moved = []
    for body, line, is_digest in entry_texts(text):
        digest = hashlib.blake2b(body.encode(), digest_size=12).digest() + bytes([is_digest])
        if known.get(digest):
            number, old_line = known[digest].pop()
            moved += [(line, number)] if line != old_line else []
        else:
            _insert(db, parse_entry(kind, body, line, digest=is_digest), digest)
    db.executemany("UPDATE entries SET line = ? WHERE id = ?", moved)
    gone = ", ".join(str(number) for rows in known.values() for number, _ in rows)
    for table in [name for name in _TABLES if name != "facts" and gone]:
        db.execute(f"DELETE FROM {table} WHERE {'rowid' if table == 'words' else 'id'} IN ({gone})")


def _insert(db: sqlite3.Connection, entry: Entry, digest: bytes) -> None:
    standing = (entry.status, entry.superseded_by)
    row = (
        digest,
        entry.kind,
        entry.key,
        entry.day.iso(),
        entry.line,
        bool(entry.forbid),
        *standing * 2,
    )
    number = db.execute(f"INSERT INTO entries VALUES (NULL{', ?' * len(row)})", row).lastrowid
    texts = (entry.slug, entry.statement, json.dumps(entry._asdict()), entry.text)
    db.execute("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", (number, *texts))
    name, cue = " ".join([entry.slug, *entry.supersedes]), " ".join([entry.when, *entry.tags])
    body = re.sub(
        r"(?m)^\*\*[A-Za-z ]{3,10}(?:\*\*:|:\*\*)", "", entry.body
    )  # every entry has a Why
    columns = map(searchable, (name, cue, entry.statement, body))
    db.execute(
        "INSERT INTO words (rowid, name, cue, statement, body) VALUES (?, ?, ?, ?, ?)",
        (number, *columns),
    )
    older = {slug.casefold() for slug in (*entry.supersedes, *entry.reverses)} - {entry.key}
    db.executemany(
        "INSERT INTO reversals VALUES (?, ?, ?)", [(number, key, entry.slug) for key in older]
    )
    db.executemany(
        "INSERT INTO tags VALUES (?, ?)", [(number, tag.casefold()) for tag in entry.tags]
    )
    patterns = [
        form.removeprefix("./")
        for glob in entry.applies_to
        for form in globs.expand_braces(glob.strip())
    ]
    paths = [
        (_anchor(p), p, applies, number)
        for applies, group in enumerate((cited_files(entry.body), patterns))
        for p in group
    ]
    db.executemany("INSERT OR IGNORE INTO paths VALUES (?, ?, ?, ?)", paths)


def _anchor(pattern: str) -> str:
    """Return a name that every matching path must contain, to look the pattern up by."""
    fixed = [part for part in pattern.split("/") if part.strip(".") and not set(part) & set("*?[")]
    return fixed[-1] if fixed else ""


def _apply_reversals(db: sqlite3.Connection) -> None:
    """The same rule as `Diary.entries`, without reading every entry."""
    db.execute(
        "UPDATE entries SET status = own_status, successor = own_successor "
        "WHERE status != own_status OR successor IS NOT own_successor"
    )
    db.execute(
        "UPDATE entries SET status = replace(own_status, 'active', 'superseded'), successor = "
        "coalesce(own_successor, (SELECT slug FROM reversals WHERE old_key = entries.key)) "
        "WHERE key IN (SELECT old_key FROM reversals)"
    )
