"""Search: ranked entries, notes and open items, each with the passage that matched."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind
from memtoad.diary.read.links import cited_files
from memtoad.diary.stale.marks import Gone
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.excerpts import passage
from memtoad.recall.index import Index, with_index
from memtoad.recall.index.queries import SessionMatch, Term
from memtoad.recall.paths import claims
from memtoad.recall.ranking import QUERY_LIMIT, Match, rank, word_holders

DEFAULT_LIMIT = 10  # a screenful
_SCORE_DIGITS = 3  # any more would be noise


class Filter(NamedTuple):
    """An entry passes when it meets every part that is given."""

    kind: Kind | None = None
    tag: str | None = None
    paths: Sequence[str] = ()  # any one of them will do; see `recall.paths`

    def admits(self, entry: Entry) -> bool:
        """Say whether an entry passes."""
        if self.kind and entry.kind != self.kind:
            return False
        if self.tag and self.tag.casefold() not in map(str.casefold, entry.tags):
            return False
        if not self.paths:
            return True
        for claim in claims(entry.applies_to, cited_files(entry.body)):
            if any(claim.holds_for(path) for path in self.paths):
                return True
        return False

    def numbers(self, index: Index) -> set[int] | None:
        """Return the entries of an index that `admits` would pass, or None when all do."""
        groups = []
        if self.kind:
            groups.append(index.of_kind(self.kind))
        if self.tag:
            groups.append(index.tagged(self.tag))
        if self.paths:
            groups.append(index.concerned_with(self.paths))
        if not groups:
            return None
        return set.intersection(*groups)


EVERYTHING = Filter()


class Hit(NamedTuple):
    """An entry that a search found."""

    entry: Entry
    score: float
    passage: str
    stale: Sequence[Gone] = ()
    # The name and the root of its project, when several diaries were searched.
    project: str = ""
    project_path: str = ""

    def marks(self) -> list[str]:
        """Return what a reader needs beside the slug: the kind, date, origin and standing."""
        entry = self.entry
        marks: list[str] = [entry.kind]
        if entry.date:
            marks.append(entry.date)
        if self.project:
            marks.append(f"from {self.project}")
        if entry.status == "superseded" and entry.superseded_by:
            marks.append(f"superseded by {entry.superseded_by}")
        elif not entry.is_active:
            marks.append(entry.status)
        return marks

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        data = {**self.entry.published(), "score": self.score, "passage": self.passage}
        data["stale"] = [gone.published() for gone in self.stale]
        if self.project:
            data.update(project=self.project, project_path=self.project_path)
        return data


def search(
    project: Project, query: str, limit: int = DEFAULT_LIMIT, only: Filter = EVERYTHING
) -> list[Hit]:
    """Return the entries that match a query best."""
    require_query_size(query)

    def best(index: Index) -> list[Hit]:
        return hits_of(index, rank(index, query, limit, only.numbers(index)).matches)

    return with_index(project, best)


def hits_of(index: Index, matches: list[Match]) -> list[Hit]:
    """Give each match the passage with its weightiest words, and what it cites that is gone."""
    entries = [index.entry(match.number) for match in matches]
    marks = index.marks(entries)
    hits = []
    for entry, match in zip(entries, matches):
        score = round(match.score, _SCORE_DIGITS)
        hits.append(Hit(entry, score, passage(entry, match.parts), marks.get(entry.key, ())))
    return hits


def search_session(project: Project, query: str, limit: int) -> list[SessionMatch]:
    """Return the notes and open items that match a query best."""
    require_query_size(query)

    def matches(index: Index) -> list[SessionMatch]:
        return index.session_matches(map(Term, word_holders(index, query)), limit)

    return with_index(project, matches)


def require_query_size(query: str) -> None:
    """Refuse a query past the limit."""
    if len(query.encode("utf-8", "replace")) > QUERY_LIMIT:
        raise MemtoadError("too_large", "The query is over the 10 KB limit. Use fewer words.")
