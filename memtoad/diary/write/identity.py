"""What makes a text or an entry the same as one that is already recorded, or nearly so."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

from memtoad.text import markdown
from memtoad.text.words import STOPWORDS, words

STATUS_ENDING = "-status"
_NAME_LENGTH = 100  # with its endings, the slug stays within the 200 characters that a batch allows
_HASH_LENGTH = 4  # it only has to separate the few texts that share one slug
_OUR_REVERSAL = re.compile(r"This reverses \(→ \S+\)\.")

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


def normalised(text: str) -> str:
    """Reduce text to what makes it a repeat: case, spacing and a last full stop do not count."""
    # A save adds these two by itself, so the author's text comes without them.
    text = _OUR_REVERSAL.sub("", text.replace(markdown.ALLOW_SECRET, ""))
    words = unicodedata.normalize("NFC", text).casefold().split()
    return " ".join(words).rstrip(".")


def status_slug(entity: str) -> str:
    """Return the slug of an entity's status. Different names never share one."""
    name = entity.strip().casefold()
    slug = "-".join(re.findall(r"[^\W_]+", name))[:_NAME_LENGTH]
    if slug != name:  # `C++` and `C#` would both be `c`
        slug = f"{slug}-{short_hash(name)}".lstrip("-")
    return slug + STATUS_ENDING


def short_hash(text: str) -> str:
    """Return an ending for a slug that is the same in every clone."""
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_LENGTH]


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
