"""Finding an entry that says nearly the same, in time that does not grow with the diary."""

from __future__ import annotations

from collections import Counter

from memtoad.recall.words import terms

_SIMILAR = 0.5
_RAREST_WORDS = 8
_RECENT_HOLDERS = 40
_CANDIDATES = 5


class Twins:
    """Statements, indexed by their words."""

    def __init__(self) -> None:
        self._words: dict[str, frozenset[str]] = {}
        self._holders: dict[str, list[str]] = {}

    def add(self, slug: str, statement: str) -> None:
        """Make a statement findable."""
        self._words[slug] = words = _roots(statement)
        for word in words:
            self._holders.setdefault(word, []).append(slug)

    def find(self, statement: str) -> str | None:
        """Return the slug of the statement that shares the most words, if it shares enough."""
        words = _roots(statement)
        known = sorted((len(self._holders[word]), word) for word in words if word in self._holders)
        votes: Counter[str] = Counter()
        for _, word in known[:_RAREST_WORDS]:
            votes.update(self._holders[word][-_RECENT_HOLDERS:])
        scored = [
            (2 * len(words & other) / (len(words) + len(other)), slug)
            for slug, _ in votes.most_common(_CANDIDATES)
            if len(words & (other := self._words[slug])) > 1
        ]
        score, slug = max(scored, default=(0.0, ""))
        return slug if score >= _SIMILAR else None


def _roots(statement: str) -> frozenset[str]:
    """Five letters are a rough stem, which is enough to pair `stored` with `stores`."""
    return frozenset(word.rstrip("s")[:5] for word in terms(statement[:1000]))
