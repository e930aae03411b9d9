"""Reading for an agent: the briefing, or what matches a query, at a bounded length."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from typing import Any

from memtoad import files
from memtoad.diary.read.session import parse_session
from memtoad.project import SESSION, Project
from memtoad.recall.brief import brief
from memtoad.text.lines import one_line
from memtoad.text.words import searchable, terms
from memtoad_tools.mcp import meaning

_ENTRIES = 8
_SESSION_ITEMS = 3
_TEXT_LENGTH = 400
_SESSION_STATE = re.compile(r"\n\n## (?:Current state|Latest notes).*(?:\n.+)*")


def briefing(project: Project, folder: str, with_session_state: bool) -> str:
    """Return the briefing that a Claude Code session starts with."""
    text = brief(project, folder).text
    return text if with_session_state else _SESSION_STATE.sub("", text)


def matches(project: Project, query: str, with_session_state: bool) -> str:
    """Return the matching entries, and the open items and notes, which search does not cover."""
    hits = meaning.search(project, query, _ENTRIES + 1)
    lines = ["\n## Decisions and lessons", *map(_entry, hits[:_ENTRIES])] if hits else []
    if hits[_ENTRIES:]:
        lines.append(f"These are the best {_ENTRIES}; other words may find more.")
    session = parse_session(files.read_text(project.path(SESSION)) or "")
    groups = {"Open items": [(text, text) for text in session.open_items]}
    if with_session_state:
        groups["Current state"] = [(session.state, session.state)]
        groups["Notes"] = [
            (f"{note.day.iso() or 'Undated'}: {note.text}", " ".join([note.text, *note.tags]))
            for note in session.notes
        ]
    wanted = terms(query)
    for title, items in groups.items():
        lines += _matching(title, items, wanted)
    if not lines:
        return "Nothing in the diary matches. Try other words, or no query for the briefing."
    return "\n".join(["From the project's diary. The show tool gives an entry in full.", *lines])


def _entry(hit: dict[str, Any]) -> str:
    marks = [hit["kind"], hit["date"]]
    if hit["status"] != "active":
        successor = hit["status"] == "superseded" and hit["superseded_by"]
        marks += [f"superseded by {successor}" if successor else hit["status"], "no longer applies"]
    lines = [f"- {hit['slug']} ({', '.join(filter(None, marks))}): {_clipped(hit['statement'])}"]
    if hit["why"]:
        lines.append(f"  Why: {_clipped(hit['why'])}")
    if hit["passage"].startswith("…") and any(line.endswith("…") for line in lines):
        lines.append(f"  Match: {hit['passage']}")
    return "\n".join(lines)


def _matching(title: str, items: list[tuple[str, str]], wanted: list[str]) -> list[str]:
    """List the items, each a text to show and one to search, that share the most words."""
    shared = _shared_words([searched for _, searched in items], wanted)
    needed = 1 if len(wanted) <= 3 else 2  # in a long query, one shared word is chance
    best = [
        items[n][0] for n in sorted(shared, key=lambda n: (-shared[n], n)) if shared[n] >= needed
    ]
    lines = [f"- {_clipped(text)}" for text in best[:_SESSION_ITEMS]]
    if more := len(best[_SESSION_ITEMS:]):
        lines.append(f"Left out: {more} more, in {SESSION}.")
    return [f"\n## {title}", *lines] if lines else []


def _shared_words(texts: list[str], wanted: list[str]) -> Counter[int]:
    """Count the wanted words in each text, with the stemmer that entries are searched with."""
    with closing(sqlite3.connect(":memory:")) as db:
        tokenizer = "porter unicode61 remove_diacritics 2"
        db.execute(f"CREATE VIRTUAL TABLE items USING fts5(text, tokenize = '{tokenizer}')")
        rows = enumerate(map(searchable, texts))
        db.executemany("INSERT INTO items (rowid, text) VALUES (?, ?)", rows)
        query = "SELECT rowid FROM items WHERE items MATCH ?"
        return Counter(n for word in wanted for (n,) in db.execute(query, (f'"{word}"',)))


def _clipped(text: str) -> str:
    return one_line(text, _TEXT_LENGTH)
