"""Finding an entry that says nearly the same, in time that does not grow with the diary."""

from __future__ import annotations

import sys
from collections import Counter

from memtoad.text.words import terms

_SIMILAR = 0.5
_RAREST_WORDS = 8
_RECENT_HOLDERS = 40
_CANDIDATES = 5


class NearDuplicates:
    """Statements, indexed by their words."""

    def __init__(self) -> None:
        self._words: dict[str, tuple[str, ...]] = {}
        self._holders: dict[str, list[str]] = {}

    def add(self, slug: str, statement: str) -> None:
        """Make a statement findable."""
        # A set for each statement, with its own copy of each word, would outweigh the diary.
        self._words[slug] = words = tuple(map(sys.intern, _roots(statement)))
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
            (2 * shared / (len(words) + len(self._words[slug])), slug)
            for slug, _ in votes.most_common(_CANDIDATES)
            if (shared := len(words.intersection(self._words[slug]))) > 1
        ]
        score, slug = max(scored, default=(0.0, ""))
        return slug if score >= _SIMILAR else None


def _roots(statement: str) -> frozenset[str]:
    """Five letters are a rough stem, which is enough to pair `stored` with `stores`."""
    return frozenset(word.rstrip("s")[:5] for word in terms(statement[:1000]))
