"""Search on one scale, so that scores from several diaries, and from a model, can be compared.

An entry's score is the share of the query's words that it holds, weighed by how rare they are in
all the diaries together, plus its nearness in meaning when that is known.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.index import Index, with_index
from memtoad.recall.ranking import Ranking
from memtoad.recall.search import Filter, passage, require_query_size
from memtoad_tools.cross_project import registry

Hit = dict[str, Any]
Meaning = Callable[[Project], dict[bytes, float]]  # cosines, by each entry's hash in the index
_CANDIDATES = 200
_HISTORY_WEIGHT = 0.3  # as in plain search
_UNRELATED = 0.15  # the cosine that a text reaches with any other by chance


class WordCounts:
    """How many entries hold each word of a query, over the diaries counted so far."""

    def __init__(self, query: str) -> None:
        require_query_size(query)
        self.query = query
        self._total = 0
        self._holders: Counter[str] = Counter()

    def count(self, project: Project) -> None:
        """Add a diary."""
        ranking = with_index(project, lambda index: Ranking(index, self.query, 1))
        self._total += ranking.total
        for word, rarity in ranking.rarity.items():  # the inverse of `Ranking.weight`
            self._holders[word] += round((ranking.total + 1) / math.exp(rarity) - 0.5)

    def shares(self) -> dict[str, float]:
        """Return the words' weights, which add up to one."""
        rarity = {w: math.log((self._total + 1) / (n + 0.5)) for w, n in self._holders.items()}
        return {word: value / sum(rarity.values()) for word, value in rarity.items()}


def search_one(
    project: Project, query: str, limit: int, only: Filter | None, meaning: Meaning | None
) -> list[Hit]:
    """Return the best entries of one diary, by words and by meaning."""
    counts = WordCounts(query)
    counts.count(project)
    return _hits(project, counts, limit, only, meaning)


def search_all(
    current: Project | None, query: str, limit: int, only: Filter | None, meaning: Meaning | None
) -> tuple[list[Hit], list[str]]:
    """Return the best entries of this and every registered diary, and warnings."""
    counts = WordCounts(query)
    others, warnings = registry.other_projects(current)
    sources = []
    if current:
        counts.count(current)
        sources.append((registry.name_of(current), current))
    for name, project in others:
        try:
            counts.count(project)
            sources.append((name, project))
        except MemtoadError as error:
            warnings.append(registry.unreadable(name, error))
    hits = [
        {**hit, "project": name, "project_path": project.root}
        for name, project in sources
        for hit in _hits(project, counts, limit, only, meaning)
    ]
    return sorted(hits, key=lambda hit: -hit["score"])[:limit], warnings


def _hits(
    project: Project, counts: WordCounts, limit: int, only: Filter | None, meaning: Meaning | None
) -> list[Hit]:
    shares, cosines = counts.shares(), meaning(project) if meaning else {}

    def run(index: Index) -> list[Hit]:
        among = only.numbers(index) if only else None
        ranking = Ranking(index, counts.query, max(limit, _CANDIDATES), among)
        matched = {match.number: match.parts for match in ranking.matches}
        scores = {}
        for number, key, status in index.rows(
            "SELECT id, hash, status FROM entries ORDER BY day DESC, kind, line"
        ):
            parts, cosine = matched.get(number, {}), max(0.0, cosines.get(key, 0.0))
            if (parts or cosine >= _UNRELATED) and (among is None or number in among):
                share = sum(part * shares[w] / ranking.rarity[w] for w, part in parts.items())
                scores[number] = (share + cosine) * (1 if status == "active" else _HISTORY_WEIGHT)
        hits = []
        for number in sorted(scores, key=lambda number: -scores[number])[:limit]:
            entry = index.entry(number)
            shown = passage(entry.text, matched.get(number, {}))
            hits.append({**entry.published(), "score": round(scores[number], 3), "passage": shown})
        return hits

    return with_index(project, run)
