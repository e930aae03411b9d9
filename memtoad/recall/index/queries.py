"""The questions that the index answers."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from memtoad.diary.model import Entry, Kind, Status, own_and_newer, with_successor
from memtoad.diary.stale.marks import Gone, read_marks
from memtoad.project import Project
from memtoad.recall import cues, paths
from memtoad.recall.index.schema import SCORE, Name, SessionSummary, decode
from memtoad.text import path_forms

_PARAMETER_LIMIT = 999  # of one query, in older SQLite

_PASSAGE_WORDS = 48  # about two sentences

_ClaimRow = tuple[str, str, int, str]  # a row of `claims`, without the entry


class Listing(NamedTuple):
    """What the index knows of an entry without loading it."""

    number: int
    hash: bytes  # of the text, so it outlives the number
    kind: Kind
    key: str
    place: int  # sorts in the file's order
    status: Status


class Term(NamedTuple):
    """A word to find in any inflection, or else the start of one."""

    word: str
    is_prefix: bool = False


class SessionMatch(NamedTuple):
    """A note or an open item that a query found."""

    kind: Literal["note", "open_item"]
    date: str  # in ISO form, or empty
    text: str
    passage: str


class Index:
    """An open index. Entries are numbers here, and `entry` loads one.

    Where a method takes `among`, None stands for every entry.
    """

    def __init__(self, project: Project, db: sqlite3.Connection) -> None:
        self.project = project
        self._db = db

    # The diary as a whole.

    def stamps(self) -> dict[str, str]:
        """Return the state in which each file was indexed. A new index has none."""
        if not self._rows("SELECT 1 FROM sqlite_master WHERE name = 'facts'"):
            return {}
        return dict(self._fact("stamps"))

    def session(self) -> SessionSummary:
        """Return the state, the latest notes and the first open items."""
        summary: SessionSummary = self._fact("session")
        own, newer = own_and_newer(summary.states, self.project.head)
        return summary._replace(state=own.text, state_updated=own.day, newer_state=newer)

    def arc(self) -> str:
        """Return the `Arc` sections of all three files."""
        arcs = [self._fact(f"arc {name}") for name in self.project.diary]
        return "\n".join(filter(None, arcs))

    def count(self, kind: Kind) -> int:
        """Count the active entries of one kind."""
        return int(self._fact("active")[kind])

    def total(self) -> int:
        """Count all entries, history included."""
        return int(self._fact("total"))

    def versions(self) -> str:
        """Return a line for each active entry: a hash of its text, a space and its key."""
        return str(self._fact("versions"))

    def edition(self) -> str:
        """Return a hash of `versions`."""
        return str(self._fact("edition"))

    def has_conflicts(self) -> bool:
        """Say whether any file has merge conflict markers."""
        return any(self._fact(f"conflicted {name}") for name in self.project.diary)

    def unread_places(self) -> list[str]:
        """Return the file and line of each stretch of text that is not read."""
        places = []
        for name in self.project.diary:
            places += [f"{name}:{line}" for line in self._fact(f"unread {name}")]
        return places

    # Entries.

    def entry(self, number: int) -> Entry:
        """Return an entry just as `Diary.entries` has it."""
        query = "SELECT record, place, successor FROM records JOIN entries USING (id) WHERE id = ?"
        [(record, place, successor)] = self._rows(query, number)
        entry: Entry = decode(record)
        line = place + self._fact(f"lines {entry.kind}")
        return with_successor(
            entry._replace(line=line, folder=self.project.diary.folder), successor
        )

    def listings(self, among: Iterable[int] | None = None) -> list[Listing]:
        """List entries, the newest first."""
        rows = self._rows(
            "SELECT id, hash, kind, key, place, status FROM entries "
            f"WHERE {_is_among('id', among)} ORDER BY day DESC, kind, place"
        )
        return [Listing(*row) for row in rows]

    def active(self, among: set[int] | None = None) -> list[int]:
        """Return active lessons and then active decisions, each with the newest first."""
        return self._numbers(
            f"SELECT id FROM entries WHERE {_is_among('id', among)} AND status = 'active' "
            "ORDER BY kind DESC, day DESC, place"
        )

    def active_guards(self, among: set[int] | None = None) -> list[int]:
        """Return the active entries that guard lines or commands, in file order."""
        return self._numbers(
            f"SELECT id FROM entries WHERE {_is_among('id', among)} AND status = 'active' "
            "AND guards ORDER BY kind, place"
        )

    def of_kind(self, kind: Kind) -> set[int]:
        """Return the decisions, or the lessons."""
        return set(self._numbers("SELECT id FROM entries WHERE kind = ?", kind))

    def tagged(self, tag: str) -> set[int]:
        """Return the entries that have a tag, in any letter case."""
        return set(self._numbers("SELECT id FROM tags WHERE tag = ?", tag.casefold()))

    def with_keys(self, keys: Iterable[str]) -> set[int]:
        """Return the entries that have one of these keys."""
        numbers: set[int] = set()
        for key in keys:
            numbers.update(self._numbers("SELECT id FROM entries WHERE key = ?", key))
        return numbers

    def marks(self, entries: list[Entry]) -> dict[str, list[Gone]]:
        """Return the stale marks. Cited paths are indexed, as their parser is slow to load."""
        query = "SELECT cited_paths FROM entries JOIN records USING (id) WHERE key = ?"
        cited: dict[str, list[str]] = {entry.key: [] for entry in entries}
        for key, found in cited.items():
            for (listed,) in self._rows(query, key):  # two entries may have one key
                found += json.loads(listed)
        return read_marks(self.project, entries, cited)

    # The names of active entries.

    def newest_names(self, kind: Kind, limit: int, among: set[int] | None = None) -> list[Name]:
        """Return those of one kind, the newest first."""
        if among is not None and not among:
            return []
        # The plus makes SQLite walk the index by date, and so stop at the limit.
        condition = f"kind = ? AND {_is_among('+id', among)}"
        return self._names(f"{condition} ORDER BY day DESC, place LIMIT ?", kind, limit)

    def first_names(self, kind: Kind, limit: int) -> list[Name]:
        """Return those of one kind that stand at the top of their file."""
        return self._names("kind = ? ORDER BY place LIMIT ?", kind, limit)

    def pinned_names(self, limit: int) -> list[Name]:
        """Return those that are pinned, the oldest first."""
        condition = "id IN (SELECT id FROM entries WHERE pinned)"
        return self._names(f"{condition} ORDER BY day, kind, place DESC LIMIT ?", limit)

    def active_names(self, numbers: list[int]) -> list[Name]:
        """Return those among some entries, in the order given."""
        found = {name.number: name for name in self._names(_is_among("id", numbers))}
        return [found[number] for number in numbers if number in found]

    def _names(self, condition: str, *values: object) -> list[Name]:
        select = "SELECT id, kind, slug, label, area FROM entries"
        rows = self._rows(f"{select} WHERE status = 'active' AND {condition}", *values)
        return [Name(*row) for row in rows]

    # Words.

    def holders(self, term: Term) -> int:
        """Count the entries that hold a term."""
        [(count,)] = self._rows("SELECT count(*) FROM words WHERE words MATCH ?", phrase(term))
        return int(count)

    def active_holders(self, term: Term, limit: int) -> int:
        """Count the active entries that hold a term, up to a limit."""
        query = (
            "SELECT id FROM words CROSS JOIN entries ON id = words.rowid "
            "WHERE words MATCH ? AND status = 'active' LIMIT ?"
        )
        return len(self._numbers(query, phrase(term), limit))

    def scores(self, term: Term, among: set[int] | None = None) -> dict[int, float]:
        """Return the BM25 score of each entry that holds a term. Higher is better."""
        # The plus keeps FTS5 from running the search once for each number.
        query = f"SELECT rowid, -{SCORE} FROM words WHERE words MATCH ? AND "
        return dict(self._rows(query + _is_among("+rowid", among), phrase(term)))

    def session_matches(self, wanted: Iterable[Term], limit: int) -> list[SessionMatch]:
        """Return the notes and open items with any term, the best and then the latest first."""
        query = " OR ".join(map(phrase, wanted))
        if not query:
            return []
        matching = "FROM session_texts WHERE session_texts MATCH ?"
        best = f"SELECT rowid {matching} ORDER BY rank, date DESC LIMIT ?"
        # Cutting a passage costs more than ranking, so only the best get one.
        columns = f"kind, date, text, snippet(session_texts, 2, '', '', '…', {_PASSAGE_WORDS})"
        rows = []
        for number in self._numbers(best, query, limit):
            rows += self._rows(f"SELECT {columns} {matching} AND rowid = ?", query, number)
        return [SessionMatch(*row) for row in rows]

    # `On error` texts.

    def cued_by(self, output: str) -> dict[int, str]:
        """Return the entries with a text that an unwrapped output holds, each with that text."""
        anchors = sorted(cues.anchors_in(output))
        rows = []
        for start in range(0, len(anchors), _PARAMETER_LIMIT):
            batch = anchors[start : start + _PARAMETER_LIMIT]
            marks = ", ".join("?" * len(batch))
            rows += self._rows(f"SELECT id, text FROM cues WHERE anchor IN ({marks})", *batch)
        return {number: cue for number, cue in rows if cue in output}

    # Paths.

    def concerned_with(self, wanted: Iterable[str]) -> set[int]:
        """Return the entries about any of these files, or folders if they end in a slash."""
        held = set()  # many paths meet the same claim, and many entries may make it
        for path in wanted:
            for row in self._claims_near(path):
                if row not in held and _claim_of(row).holds_for(path):
                    held.add(row)
        return {number for row in held for number in self._claimants(row)}

    def closest_first(self, path: str) -> list[int]:
        """Return the active entries about a file. Those equally close are in `active`'s order."""
        closeness: dict[int, paths.Closeness] = {}
        for row in self._claims_near(path):
            claim = _claim_of(row)
            # A folder that prose mentions is where something happened, and seldom a rule's scope.
            is_setting = not claim.applies and claim.pattern.endswith("/")
            if not is_setting and claim.holds_for(path):
                found = claim.closeness(path)
                for number in self._claimants(row):
                    closeness[number] = max(found, closeness.get(number, found))
        return sorted(self.active(set(closeness)), key=closeness.__getitem__, reverse=True)

    def _claimants(self, row: _ClaimRow) -> list[int]:
        return self._numbers(
            "SELECT id FROM claims "
            "WHERE anchor = ? AND pattern = ? AND applies = ? AND exclusions = ?",
            *row,
        )

    def _claims_near(self, path: str) -> list[_ClaimRow]:
        """Narrow the claims down to those that may hold for a path."""
        select = "SELECT DISTINCT anchor, pattern, applies, exclusions FROM claims"
        path = path_forms.composed(path)
        rows = []
        for anchor in paths.anchors_of(path):
            # Thousands of citations may share a name such as `index.ts`, so SQLite sifts them.
            query = f"{select} WHERE anchor = ? AND (applies OR instr(lower(?), lower(pattern)))"
            rows += self._rows(query, anchor, f"{path}/")
        if path.endswith("/"):
            rows += self._rows(f"{select} WHERE instr(lower(pattern), lower(?))", path)
        return rows

    def _fact(self, name: str) -> Any:
        [(value,)] = self._rows("SELECT value FROM facts WHERE name = ?", name)
        return decode(value)

    def _numbers(self, query: str, *values: object) -> list[int]:
        return [number for (number,) in self._rows(query, *values)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()


def _claim_of(row: _ClaimRow) -> paths.Claim:
    _anchor, pattern, applies, exclusions = row
    return paths.Claim(pattern, bool(applies), json.loads(exclusions))


def phrase(term: Term) -> str:
    """Quote a term, so that FTS5 never reads it as an operator."""
    quoted = '"' + term.word.replace('"', '""') + '"'
    return f"{quoted}*" if term.is_prefix else quoted


def _is_among(column: str, numbers: Iterable[int] | None) -> str:
    """Spell the numbers out, because older SQLite takes only 999 parameters."""
    if numbers is None:
        return "1"
    return f"{column} IN ({', '.join(map(str, numbers))})"
