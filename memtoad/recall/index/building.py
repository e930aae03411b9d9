"""Bringing the index up to date. Only entries whose text changed are read again."""

from __future__ import annotations

import sqlite3

from memtoad import files
from memtoad.diary.model import KINDS, Kind, Note, Session, entry_files, successors
from memtoad.diary.read.entries import entries_in, parse_entry, read_arc
from memtoad.diary.read.session import parse_session
from memtoad.diary.read.unread import unread_among_entries, unread_in_preamble, unread_in_session
from memtoad.recall.index.queries import Index
from memtoad.recall.index.records import Count, SessionSummary, encode
from memtoad.recall.index.rows import NewEntry, delete_entries, insert_entries, text_hash
from memtoad.recall.index.schema import DEFINITIONS
from memtoad.recall.index.session_texts import refresh_session_texts
from memtoad.text import markdown
from memtoad.text.lines import with_newline

# More than any briefing has room for, and little enough to load at every session's start.
_KEPT_NOTES = 50
_KEPT_BRANCHES = 50
_KEPT_OPEN_ITEMS = 200
_KEPT_CHARACTERS = 2000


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
        _refresh_counts(db)
        _refresh_versions(db)
    _store_fact(db, "stamps", stamps)


def _read(index: Index, name: str) -> str:
    path = index.project.diary_path(name)
    data = files.read_bytes(path) or b""
    if (
        name == index.project.diary.session
    ):  # a stray byte in a note must not hide the rules; `check` names it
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
    refresh_session_texts(db, session)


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
    others = [each for each in sections if not known.claim(each.text, each.line - lines)]

    unread = unread_in_preamble(preamble, is_alone=not sections)
    new = []
    for section in others:
        passed_over = list(unread_among_entries(section))
        unread += passed_over
        entries = list(entries_in(section))
        # A section that is more or less than one entry is read each time.
        is_mixed = passed_over or not entries or entries[0].digest
        for found in entries:
            source = section.text
            if is_mixed:
                source = f"digest={found.digest} {found.text}"
            place = found.line - lines
            if not known.claim(source, place):
                new.append(NewEntry(parse_entry(kind, *found), text_hash(source), place))

    insert_entries(db, new)
    db.executemany("UPDATE entries SET place = ? WHERE id = ?", known.moved)
    if gone := known.unclaimed():
        delete_entries(db, gone)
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
        rows = self._by_source.get(text_hash(source))
        if not rows:
            return False
        number, old_place = rows.pop()
        if place != old_place:
            self.moved.append((place, number))
        return True

    def unclaimed(self) -> list[int]:
        numbers = []
        for rows in filter(None, self._by_source.values()):
            numbers += [number for number, _place in rows]
        return numbers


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


def _refresh_versions(db: sqlite3.Connection) -> None:
    """Join them here, because a session's start cannot afford the query."""
    query = "SELECT ifnull(group_concat(version, char(10)), '') FROM entries"
    [versions] = db.execute(f"{query} WHERE status = 'active'").fetchone()
    _store_fact(db, "versions", versions)
    _store_fact(db, "edition", text_hash(versions).hex())


def _refresh_counts(db: sqlite3.Connection) -> None:
    query = "SELECT count(*), count(CASE status WHEN 'active' THEN 1 END) FROM entries"
    for kind in KINDS:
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
