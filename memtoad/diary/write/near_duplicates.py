"""Finding an entry that says nearly the same, in time that does not grow with the diary."""

from __future__ import annotations

import sys
from collections import Counter

from memtoad.text.words import terms

_SIMILAR = 0.5  # the share of their words that two statements have in common
_SHARED_WORDS = 2  # one word is half of a short statement, and still means nothing
# These three bound the work: a few rare words vote for the latest statements that hold them,
# and only the winners are compared in full.
_RAREST_WORDS = 8
_RECENT_HOLDERS = 40
_CANDIDATES = 5
_OPENING = 1000  # characters; a statement has made its point by then
_ROOT = 5  # letters are a rough stem, which is enough to pair `stored` with `stores`


class NearDuplicates:
    """Statements, indexed by their words."""

    def __init__(self) -> None:
        self._words: dict[str, tuple[str, ...]] = {}
        self._holders: dict[str, list[str]] = {}

    def add(self, slug: str, statement: str) -> None:
        """Make a statement findable."""
        # A set for each statement, with its own copy of each word, would outweigh the diary.
        words = tuple(map(sys.intern, _roots(statement)))
        self._words[slug] = words
        for word in words:
            self._holders.setdefault(word, []).append(slug)

    def find(self, statement: str) -> str | None:
        """Return the slug of the statement that shares the most words, if it shares enough."""
        words = _roots(statement)
        close = []
        for slug in self._candidates(words):
            other = self._words[slug]
            shared = len(words.intersection(other))
            score = 2 * shared / (len(words) + len(other))
            if shared >= _SHARED_WORDS and score >= _SIMILAR:
                close.append((score, slug))
        if not close:
            return None
        _, slug = max(close)
        return slug

    def _candidates(self, words: frozenset[str]) -> list[str]:
        known = [word for word in words if word in self._holders]
        known.sort(key=lambda word: (len(self._holders[word]), word))
        votes: Counter[str] = Counter()
        for word in known[:_RAREST_WORDS]:
            votes.update(self._holders[word][-_RECENT_HOLDERS:])
        return [slug for slug, _ in votes.most_common(_CANDIDATES)]


def _roots(statement: str) -> frozenset[str]:
    return frozenset(word.rstrip("s")[:_ROOT] for word in terms(statement[:_OPENING]))
