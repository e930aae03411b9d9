"""The session file's notes and open items in the index. They do not sway the ranking of entries."""

from __future__ import annotations

import sqlite3
from typing import Literal, NamedTuple

from memtoad.diary.model import Session
from memtoad.text.words import searchable

_PASSAGE_WORDS = 48  # about two sentences


class SessionText(NamedTuple):
    """A note or an open item."""

    kind: Literal["note", "open_item"]
    date: str  # in ISO form, or empty
    text: str


class SessionMatch(NamedTuple):
    """A note or an open item that a query found."""

    found: SessionText
    passage: str


def refresh_session_texts(db: sqlite3.Connection, session: Session) -> None:
    """Index the texts that are new, and drop those that are gone."""
    texts = [SessionText("open_item", "", item) for item in session.open_items]
    texts += [SessionText("note", note.day.iso(), note.text) for note in session.notes]
    new = dict.fromkeys(texts)
    for number, *row in db.execute("SELECT rowid, kind, date, text FROM session_texts").fetchall():
        stored = SessionText(*row)
        if stored in new:
            del new[stored]
        else:
            db.execute("DELETE FROM session_texts WHERE rowid = ?", [number])
    rows = [(*added, _respelled(added.text)) for added in new]
    db.executemany("INSERT INTO session_texts VALUES (?, ?, ?, ?)", rows)


def _respelled(text: str) -> str:
    """Passages are cut from the text as written, so its searchable form has a column of its own."""
    respelled = searchable(text)
    return "" if respelled == text else respelled


def matching_session_texts(
    db: sqlite3.Connection, phrases: list[str], limit: int
) -> list[SessionMatch]:
    """Return the texts that match any of the phrases, the best and then the latest first."""
    if not phrases:
        return []
    query = " OR ".join(phrases)
    matching = "FROM session_texts WHERE session_texts MATCH ?"
    best = db.execute(f"SELECT rowid {matching} ORDER BY rank, date DESC LIMIT ?", [query, limit])
    # Cutting a passage costs more than ranking, so only the best get one.
    columns = f"kind, date, text, snippet(session_texts, 2, '', '', '…', {_PASSAGE_WORDS})"
    matches = []
    for (number,) in best.fetchall():
        row = db.execute(f"SELECT {columns} {matching} AND rowid = ?", [query, number]).fetchone()
        kind, date, text, passage = row
        matches.append(SessionMatch(SessionText(kind, date, text), passage))
    return matches
