"""Finding an entry that says nearly the same, in time that does not grow with the diary."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import lru_cache

from memtoad.text.words import STOPWORDS, words

_SIMILAR = 0.5  # the share of their words that two statements have in common
_SHARED_WORDS = 2  # one word is half of a short statement, and still means nothing
# These three bound the work: a few rare words vote for the latest statements that hold them,
# and only the winners are compared in full.
_RAREST_WORDS = 8
_RECENT_HOLDERS = 40
_CANDIDATES = 5
_OPENING = 1000  # characters; a statement has made its point by then
_ROOT = 5  # letters are a rough stem, which is enough to pair `stored` with `stores`
_VOCABULARY = 50_000  # words; more than a large diary has


class NearDuplicates:
    """Statements, indexed by their words."""

    def __init__(self) -> None:
        self._roots: dict[str, tuple[str, ...]] = {}
        self._holders: dict[str, list[str]] = defaultdict(list)

    def add(self, slug: str, statement: str) -> None:
        """Make a statement findable."""
        roots = tuple(_roots(statement))  # a set for each statement would outweigh the diary
        self._roots[slug] = roots
        for root in roots:
            self._holders[root].append(slug)

    def find(self, statement: str) -> str | None:
        """Return the slug of the statement that shares the most words, if it shares enough."""
        roots = _roots(statement)
        close = []
        for slug in self._candidates(roots):
            other = self._roots[slug]
            shared = len(roots.intersection(other))
            score = 2 * shared / (len(roots) + len(other))
            if shared >= _SHARED_WORDS and score >= _SIMILAR:
                close.append((score, slug))
        if not close:
            return None
        _, slug = max(close)
        return slug

    def _candidates(self, roots: set[str]) -> list[str]:
        known = [root for root in roots if root in self._holders]
        known.sort(key=lambda root: (len(self._holders[root]), root))
        votes: Counter[str] = Counter()
        for root in known[:_RAREST_WORDS]:
            votes.update(self._holders[root][-_RECENT_HOLDERS:])
        return [slug for slug, _ in votes.most_common(_CANDIDATES)]


def _roots(statement: str) -> set[str]:
    return set(map(_root, set(words(statement[:_OPENING])) - STOPWORDS))


@lru_cache(maxsize=_VOCABULARY)  # this also lets all the statements share one copy of a root
def _root(word: str) -> str:
    return word.rstrip("s")[:_ROOT]
