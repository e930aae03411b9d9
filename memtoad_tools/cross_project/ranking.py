"""Ranking on one scale, so that scores from several diaries, and from a model, can be compared.

An entry's score is the share of the query's words that it holds, weighed by how rare they are in
all the diaries together, plus its nearness in meaning when that is known.

There is no reranker. Over the top 20 hits for the recall benchmark's 60 queries,
`cross-encoder/ms-marco-MiniLM-L6-v2` put five fewer right entries in the top five by itself, and at
best one more when added to this score, which does not pay for a second model.
"""

from collections import Counter
from collections.abc import Callable

from memtoad.project import Project
from memtoad.recall.index import Index, with_index
from memtoad.recall.ranking import HISTORY_WEIGHT, Match, rank, rarity, word_holders
from memtoad.recall.search import Filter, Hit, hits_of

Meaning = Callable[[Project], dict[bytes, float]]  # cosines, by each entry's hash in the index
_CANDIDATES = 200  # meaning can lift an entry from far down the ranking by words
_UNRELATED = 0.15  # the cosine that a text reaches with any other by chance


class PooledSearch:
    """One query over any number of diaries. `count` all of them before asking for `hits`."""

    def __init__(self, query: str, limit: int, only: Filter, meaning: Meaning | None) -> None:
        self.limit = limit
        self._query = query
        self._only = only
        self._meaning = meaning
        self._total = 0
        self._holders: Counter[str] = Counter()

    def count(self, project: Project) -> None:
        """Add a diary to those by which a word's rarity is judged."""
        total, holders = with_index(
            project, lambda index: (index.total(), word_holders(index, self._query))
        )
        self._total += total
        self._holders.update(holders)

    def hits(self, project: Project) -> list[Hit]:
        """Return the best entries of one diary."""
        cosines = self._meaning(project) if self._meaning else {}
        return with_index(project, lambda index: self._hits(index, cosines))

    def _hits(self, index: Index, cosines: dict[bytes, float]) -> list[Hit]:
        among = self._only.numbers(index)
        ranking = rank(index, self._query, max(self.limit, _CANDIDATES), among)
        parts_of = {match.number: match.parts for match in ranking.matches}
        shares = self._shares()
        matches = []
        for listing in index.listings(among):
            parts = parts_of.get(listing.number, {})
            cosine = max(0.0, cosines.get(listing.hash, 0.0))
            if not parts and cosine < _UNRELATED:
                continue
            score = cosine
            for word, part in parts.items():  # the pooled rarity replaces this diary's own
                score += part * shares[word] / ranking.rarities[word]
            if listing.status != "active":
                score *= HISTORY_WEIGHT
            match = Match(listing.number)
            match.score = score
            match.parts = parts
            matches.append(match)
        return hits_of(index, sorted(matches, key=lambda match: -match.score)[: self.limit])

    def _shares(self) -> dict[str, float]:
        """Return the words' weights, which add up to one."""
        rarities = {word: rarity(count, self._total) for word, count in self._holders.items()}
        whole = sum(rarities.values())
        return {word: value / whole for word, value in rarities.items()}


def search_one(project: Project, pooled: PooledSearch) -> list[Hit]:
    """Return the best entries of one diary, by words and by meaning."""
    pooled.count(project)
    return pooled.hits(project)
