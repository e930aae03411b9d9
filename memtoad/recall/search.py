"""Search: ranked entries, each with the passage that matched."""

from __future__ import annotations

import re

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.index import Index, cites, with_index
from memtoad.recall.ranking import Ranking
from memtoad.text import globs
from memtoad.text.words import root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

QUERY_LIMIT = 10 * 1024
_PASSAGE_LENGTH = 280


class Filter:
    """Limits entries to a kind, a tag, or a file or folder named from the project's root."""

    def __init__(
        self, kind: str | None = None, tag: str | None = None, path: str | None = None
    ) -> None:
        self.kind = kind
        self.tag = tag and tag.casefold()
        self.path = path

    def admits(self, kind: str, tags: list[str], applies_to: list[str], cited: list[str]) -> bool:
        """Test one entry."""
        if self.kind not in (None, kind) or (self.tag and self.tag not in map(str.casefold, tags)):
            return False
        return (
            not self.path
            or any(
                name.removeprefix("./").startswith(f"{self.path}/") for name in applies_to + cited
            )
            or globs.covers(applies_to, self.path)
            or any(cites(citation, self.path) for citation in cited)
        )

    def numbers(self, index: Index) -> set[int] | None:
        """Return the entries of an index that pass, or None when all do."""
        sets = [index.for_folder(self.path)] if self.path else []
        for table, column, value in (("entries", "kind", self.kind), ("tags", "tag", self.tag)):
            if value:
                sets.append(
                    {n for (n,) in index.rows(f"SELECT id FROM {table} WHERE {column} = ?", value)}
                )
        return set.intersection(*sets) if sets else None


def search(
    project: Project, query: str, limit: int = 10, only: Filter | None = None
) -> list[dict[str, Any]]:
    """Return the best entries' published fields, with a `score` and a `passage`."""
    require_query_size(query)

    def run(index: Index) -> list[dict[str, Any]]:
        ranking = Ranking(index, query, limit, only.numbers(index) if only else None)
        hits = []
        for match in ranking.matches:
            entry = index.entry(match.number)
            shown = passage(entry.text, match.parts)
            hits.append({**entry.published(), "score": round(match.score, 3), "passage": shown})
        return hits

    return with_index(project, run)


def require_query_size(query: str) -> None:
    """Refuse a query past the limit."""
    if len(query.encode("utf-8", "replace")) > QUERY_LIMIT:
        raise MemtoadError("too_large", "The query is over the 10 KB limit. Use fewer words.")


def passage(text: str, weights: dict[str, float]) -> str:
    """Return the stretch of an entry that holds the most telling words."""
    roots = {root(word): weight for word, weight in weights.items()}
    body = " ".join(text.partition("\n")[2].replace("**", "").split())
    lowered = body.lower()
    places = [found for stem in roots if (found := lowered.find(stem)) >= 0]
    starts = [0, *(found.end() for found in re.finditer(r"[.!?] |。", body))]
    starts += [body.rfind(" ", 0, max(0, place - 60)) + 1 or max(0, place - 60) for place in places]

    def worth(start: int) -> float:
        window = lowered[start : start + _PASSAGE_LENGTH - 20]
        return sum(weight for stem, weight in roots.items() if stem in window)

    start = max(starts, key=worth)
    shown = body[start : start + _PASSAGE_LENGTH]
    if start + _PASSAGE_LENGTH < len(body):
        shown = (shown.rpartition(" ")[0] if " " in shown[-20:] else shown) + "…"
    return "…" * bool(start) + shown
