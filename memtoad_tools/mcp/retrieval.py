"""Reading for an agent: the briefing, or what matches a query, at a bounded length."""

import sqlite3
from collections import Counter
from contextlib import closing
from typing import NamedTuple

from memtoad import files
from memtoad.counts import count_entries
from memtoad.diary.read.session import parse_session
from memtoad.diary.stale.marks import caution
from memtoad.project import Project
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.index.queries import Term, phrase
from memtoad.recall.index.schema import TOKENIZER
from memtoad.recall.search import Hit
from memtoad.text.lines import one_line
from memtoad.text.words import searchable, terms
from memtoad_tools.mcp import meaning

# Together these keep an answer about as long as a briefing.
_ENTRIES = 8
_SESSION_ITEMS = 3
_TEXT_LENGTH = 400
_SHORT_QUERY = 3  # words; in a longer query, one shared word is chance


class _Passage(NamedTuple):
    """A part of the session file."""

    shown: str
    searched: str


def briefing(project: Project, folder: str, with_session_state: bool) -> str:
    """Return the briefing that a Claude Code session starts with."""
    request = Request(folder, with_state=with_session_state, with_notes=with_session_state)
    return brief(project, request).text


def matches(project: Project, query: str, with_session_state: bool) -> str:
    """Return the matching entries, and the open items and notes, which search does not cover."""
    lines = _matching_entries(project, query)
    written = files.read_text(project.diary_path(project.diary.session)) or ""
    session = parse_session(written, project.head)
    wanted = terms(query)
    lines += _matching(
        project, "Open items", [_Passage(text, text) for text in session.open_items], wanted
    )
    if with_session_state:
        lines += _matching(
            project, "Current state", [_Passage(session.state, session.state)], wanted
        )
        notes = []
        for note in session.notes:
            shown = f"{note.day.iso() or 'Undated'}: {note.text}"
            notes.append(_Passage(shown, " ".join([note.text, *note.tags])))
        lines += _matching(project, "Notes", notes, wanted)
    if not lines:
        return "Nothing in the diary matches. Try other words, or no query for the briefing."
    return "\n".join(["From the project's diary. The show tool gives an entry in full.", *lines])


def _matching_entries(project: Project, query: str) -> list[str]:
    hits = meaning.search(project, query, _ENTRIES + 1)  # the spare one shows that there are more
    if not hits:
        return []
    count_entries(project, "offered", [hit.entry.slug for hit in hits[:_ENTRIES]])
    lines = ["\n## Decisions and lessons", *map(_described, hits[:_ENTRIES])]
    if len(hits) > _ENTRIES:
        lines.append(f"These are the best {_ENTRIES}; other words may find more.")
    return lines


def _described(hit: Hit) -> str:
    entry = hit.entry
    marks = hit.marks()
    if not entry.is_active:
        marks.append("no longer applies")
    lines = [f"- {entry.slug} ({', '.join(marks)}): {_clipped(entry.statement)}"]
    if entry.why:
        lines.append(f"  Why: {_clipped(entry.why)}")
    was_clipped = any(line.endswith("…") for line in lines)
    if was_clipped and hit.passage.startswith("…"):  # the match may be in the part that was cut
        lines.append(f"  Match: {hit.passage}")
    if hit.stale:
        lines.append(f"  {caution(hit.stale)}")
    return "\n".join(lines)


def _matching(
    project: Project, title: str, passages: list[_Passage], wanted: list[str]
) -> list[str]:
    """List the passages that share the most words with the query."""
    shared = _count_shared_words([passage.searched for passage in passages], wanted)
    needed = 1 if len(wanted) <= _SHORT_QUERY else 2
    positions = [position for position in sorted(shared) if shared[position] >= needed]
    if not positions:
        return []
    positions.sort(key=lambda position: -shared[position])
    lines = [f"\n## {title}"]
    for position in positions[:_SESSION_ITEMS]:
        lines.append(f"- {_clipped(passages[position].shown)}")
    if len(positions) > _SESSION_ITEMS:
        lines.append(
            f"Left out: {len(positions) - _SESSION_ITEMS} more, in {project.diary.session}."
        )
    return lines


def _count_shared_words(texts: list[str], wanted: list[str]) -> Counter[int]:
    """Count the wanted words that each text holds in any inflection, by the text's position."""
    shared: Counter[int] = Counter()
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = '{TOKENIZER}')")
        rows = enumerate(map(searchable, texts))
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)
        for word in wanted:
            found = db.execute("SELECT rowid FROM texts WHERE texts MATCH ?", [phrase(Term(word))])
            shared.update(position for (position,) in found)
    return shared


def _clipped(text: str) -> str:
    return one_line(text, _TEXT_LENGTH)
