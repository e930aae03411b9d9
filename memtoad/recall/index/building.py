"""Bringing the index up to date. Only entries whose text changed are read again."""

from __future__ import annotations

import hashlib
import json
import re
import sqlite3
from typing import NamedTuple

from memtoad import files
from memtoad.diary.model import (
    KINDS,
    Entry,
    Kind,
    Note,
    Session,
    entry_files,
    replaced_keys,
    successors,
)
from memtoad.diary.read.entries import entries_in, parse_entry, read_arc
from memtoad.diary.read.headings import shared_days
from memtoad.diary.read.links import cited_files
from memtoad.diary.read.session import parse_session
from memtoad.diary.read.unread import unread_among_entries, unread_in_preamble, unread_in_session
from memtoad.diary.slugs import label
from memtoad.diary.stale.paths import cited_paths
from memtoad.recall import cues, paths
from memtoad.recall.index.queries import Index
from memtoad.recall.index.schema import DEFINITIONS, SessionSummary, encode
from memtoad.text import globs, markdown
from memtoad.text.lines import one_line, with_newline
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
    kinds = {name: kind for kind, name in entry_files(index.project.diary).items()}
    changed = [name for name in stamps if stamps[name] != indexed.get(name)]
    for name in changed:
        text = _read(index, name)
        _store_fact(db, f"conflicted {name}", bool(markdown.conflict_lines(text)))
        if name in kinds:
            _refresh_entries(db, index, kinds[name], with_newline(text))
        else:
            _refresh_session(db, name, text)
    if any(name in kinds for name in changed):
        _refresh_successors(db, index)
        _refresh_totals(db)
    _store_fact(db, "stamps", stamps)


def _read(index: Index, name: str) -> str:
    path = index.project.diary_path(name)
    data = files.read_bytes(path) or b""
    # A stray byte in a note must not hide the rules. `check` names it.
    if name == index.project.diary.session:
        data = data.decode(errors="replace").encode()
    return files.decode(data, path)


def _store_fact(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, encode(value)))


def _refresh_session(db: sqlite3.Connection, name: str, text: str) -> None:
    preamble, *sections = markdown.numbered_sections(text)
    _store_fact(db, f"unread {name}", unread_in_session(preamble, sections))
    _store_fact(db, f"arc {name}", read_arc(sections)[:_KEPT_CHARACTERS])
    session = parse_session(text)
    _store_fact(db, "session", _summarise_session(session))
    _refresh_session_texts(db, session)


def _summarise_session(session: Session) -> SessionSummary:
    latest = _latest_notes(session.notes)
    return SessionSummary(
        state=session.state,
        state_updated=session.state_updated,
        notes=[note._replace(text=note.text[:_KEPT_CHARACTERS]) for note in latest],
        open_items=[item[:_KEPT_CHARACTERS] for item in session.open_items[:_KEPT_OPEN_ITEMS]],
        note_count=len(session.notes),
        open_item_count=len(session.open_items),
        states=list(session.states),
    )


def _refresh_entries(db: sqlite3.Connection, index: Index, kind: Kind, text: str) -> None:
    """An entry's source is its whole section, so a section that is known needs no reading."""
    lines = text.count("\n")
    preamble, *sections = markdown.numbered_sections(text)
    known = _KnownEntries(db, kind)
    shared = shared_days(section.text for section in sections)
    days = " ".join(sorted(shared))  # they bear on the slugs, so they are part of each source
    others = [each for each in sections if not known.claim(days + each.text, each.line - lines)]

    unread = unread_in_preamble(preamble, is_alone=not sections)
    new = []
    for section in others:
        passed_over = list(unread_among_entries(section))
        unread += passed_over
        entries = list(entries_in(section))
        # A section that is more or less than one entry is read each time.
        is_mixed = passed_over or not entries or entries[0].digest
        for found in entries:
            source = days + section.text
            if is_mixed:
                source = f"{days} digest={found.digest} {found.text}"
            place = found.line - lines
            if not known.claim(source, place):
                new.append(NewEntry(parse_entry(kind, *found, shared), _text_hash(source), place))

    _insert_entries(db, new)
    db.executemany("UPDATE entries SET place = ? WHERE id = ?", known.moved)
    if gone := known.unclaimed():
        _delete_entries(db, gone)
    name = entry_files(index.project.diary)[kind]
    _store_fact(db, f"lines {kind}", lines)
    _store_fact(db, f"unread {name}", unread)
    _store_fact(db, f"arc {name}", read_arc(others)[:_KEPT_CHARACTERS])


class _KnownEntries:
    """The indexed entries of one file, while they are matched with its present text."""

    def __init__(self, db: sqlite3.Connection, kind: Kind) -> None:
        self.moved: list[tuple[int, int]] = []  # new places and numbers
        # Numbers and places. One text may be in the file twice.
        self._by_source: dict[bytes, list[tuple[int, int]]] = {}
        query = "SELECT source, id, place FROM entries WHERE kind = ?"
        for source, number, place in db.execute(query, [kind]):
            self._by_source.setdefault(source, []).append((number, place))

    def claim(self, source: str, place: int) -> bool:
        """Keep an entry that was read from this text, and say whether there is one."""
        rows = self._by_source.get(_text_hash(source))
        if not rows:
            return False
        number, old_place = rows.pop()
        if place != old_place:
            self.moved.append((place, number))
        return True

    def unclaimed(self) -> list[int]:
        return [number for rows in self._by_source.values() for number, _place in rows]


def _refresh_successors(db: sqlite3.Connection, index: Index) -> None:
    """Apply the diary's rule of supersession, loading only the entries that take part in it."""
    replacing = db.execute("SELECT id FROM entries WHERE replaces ORDER BY kind, place").fetchall()
    replaced = successors(index.entry(number) for (number,) in replacing)
    query = "SELECT id, key, successor FROM entries WHERE successor NOT NULL OR id IN ({})"
    listed = ", ".join(map(str, index.with_keys(replaced)))
    for number, key, stored in db.execute(query.format(listed)).fetchall():
        successor = replaced.get(key)
        if successor != stored:
            db.execute("UPDATE entries SET successor = ? WHERE id = ?", (successor, number))
            status = index.entry(number).status
            db.execute("UPDATE entries SET status = ? WHERE id = ?", (status, number))


def _refresh_totals(db: sqlite3.Connection) -> None:
    """Count the entries and join their versions here, since a session's start cannot afford it."""
    [total] = db.execute("SELECT count(*) FROM entries").fetchone()
    _store_fact(db, "total", total)
    active = "FROM entries WHERE status = 'active'"
    counts = dict(db.execute(f"SELECT kind, count(*) {active} GROUP BY kind"))
    _store_fact(db, "active", {kind: counts.get(kind, 0) for kind in KINDS})
    version = "hex(substr(hash, 1, 4)) || ' ' || key"  # four bytes tell one entry's texts apart
    query = f"SELECT ifnull(group_concat({version}, char(10)), '') {active}"
    [versions] = db.execute(query).fetchone()
    _store_fact(db, "versions", versions)
    _store_fact(db, "edition", _text_hash(versions).hex())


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


class NewEntry(NamedTuple):
    """An entry that was just read, with its `source` and `place` as the schema describes them."""

    entry: Entry
    source: bytes
    place: int


def _text_hash(text: str) -> bytes:
    """Return what tells a text from every other."""
    return hashlib.blake2b(text.encode(), digest_size=_HASH_BYTES).digest()


def _delete_entries(db: sqlite3.Connection, numbers: list[int]) -> None:
    """Take entries out of every table."""
    listed = ", ".join(map(str, numbers))
    for table in ("entries", "records", "tags", "claims", "cues"):
        db.execute(f"DELETE FROM {table} WHERE id IN ({listed})")
    db.execute(f"DELETE FROM words WHERE rowid IN ({listed})")


def _insert_entries(db: sqlite3.Connection, new: list[NewEntry]) -> None:
    """Fill the tables in turn, because going entry by entry takes a third longer."""
    [highest] = db.execute("SELECT ifnull(max(id), 0) FROM entries").fetchone()
    entries = {}
    for number, found in enumerate(new, highest + 1):
        _insert_listing(db, number, found)
        entries[number] = found.entry
    for insert in (_insert_record, _insert_words, _insert_cues, _insert_claims):
        for number, entry in entries.items():
            insert(db, number, entry)


def _insert_listing(db: sqlite3.Connection, number: int, found: NewEntry) -> None:
    entry, source, place = found
    row = {
        "id": number,
        "source": source,
        "hash": _text_hash(entry.text) + bytes([entry.digest]),
        "kind": entry.kind,
        "key": entry.key,
        "day": entry.day.iso(),  # as text, this sorts the way that a Date does
        "place": place,
        "slug": entry.slug,
        "label": label(entry),
        "area": globs.area(entry.applies_to),
        "pinned": entry.pinned,
        "guards": bool(entry.forbid or entry.forbid_command),
        "replaces": bool(replaced_keys(entry)),
        "status": entry.status,
    }
    marks = ", ".join(f":{column}" for column in row)
    db.execute(f"INSERT INTO entries ({', '.join(row)}) VALUES ({marks})", row)


def _insert_record(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    row = (number, encode(entry), json.dumps(cited_paths(entry)))
    db.execute("INSERT INTO records VALUES (?, ?, ?)", row)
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
    for cue in filter(None, map(one_line, entry.on_error)):
        db.execute("INSERT OR IGNORE INTO cues VALUES (?, ?, ?)", (cues.anchor(cue), cue, number))


def _insert_claims(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    for claim in paths.claims(entry.applies_to, cited_files(composed(entry.body))):
        db.execute(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?)",
            (claim.anchor(), claim.pattern, claim.applies, json.dumps(claim.exclusions), number),
        )


def _refresh_session_texts(db: sqlite3.Connection, session: Session) -> None:
    """Index the texts that are new, and drop those that are gone."""
    texts = [("open_item", "", item) for item in session.open_items]
    texts += [("note", note.day.iso(), note.text) for note in session.notes]
    new = dict.fromkeys(texts)
    for number, *row in db.execute("SELECT rowid, kind, date, text FROM session_texts").fetchall():
        stored = tuple(row)
        if stored in new:
            del new[stored]
        else:
            db.execute("DELETE FROM session_texts WHERE rowid = ?", [number])
    rows = [(kind, date, text, _respelled(text)) for kind, date, text in new]
    db.executemany("INSERT INTO session_texts VALUES (?, ?, ?, ?)", rows)


def _respelled(text: str) -> str:
    """Passages are cut from the text as written, so its searchable form has a column of its own."""
    respelled = searchable(text)
    return "" if respelled == text else respelled
