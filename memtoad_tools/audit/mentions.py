"""Deciding whether a passage speaks of an entry, by its slug or in its words."""

import re
from collections import Counter
from collections.abc import Iterator

from memtoad.diary.model import Entry
from memtoad.diary.read.links import SLUG
from memtoad.text.words import terms
from memtoad_tools.audit.instructions import Passage

_ENOUGH = 0.6
_NAME = re.compile(rf"(`|(?:→|->)\s*|#)?(?<![\w/-])({SLUG})(?![\w/-])")


class Mentions:
    """Passages, indexed by the slugs and the words in them."""

    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self._named: dict[str, dict[int, int]] = {}
        self._holders: dict[str, list[int]] = {}
        for number, passage in enumerate(passages):
            for key, offset in _names(passage.text):
                self._named.setdefault(key, {}).setdefault(number, passage.line_at(offset))
            if not passage.managed:  # these name their entry, and stand for no other
                for stem in _stems(passage.text):
                    self._holders.setdefault(stem, []).append(number)

    def naming(self, slug: str) -> list[tuple[Passage, int]]:
        """Return each passage that has this slug, with the slug's line."""
        found = self._named.get(slug.casefold(), {})
        return [(self._passages[number], line) for number, line in found.items()]

    def restating(self, entry: Entry) -> list[tuple[Passage, float]]:
        """Return each passage with most words of the entry's first sentence, and their share."""
        stems = _stems(re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n\n", entry.statement[:1000])[0])
        votes = Counter(number for stem in stems for number in self._holders.get(stem, ()))
        needed = max(min(len(stems), 3), len(stems) * _ENOUGH, 2)
        return [(self._passages[n], got / len(stems)) for n, got in votes.items() if got >= needed]


def _names(text: str) -> Iterator[tuple[str, int]]:
    """A one-word slug is also just a word, so it counts only when quoted or pointed at."""
    for found in _NAME.finditer(text):
        if found[1] or "-" in found[2] or "_" in found[2]:
            yield found[2].casefold(), found.start(2)


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(?:ing|ies|ed|es|[esy])$", "", word)[:7] for word in terms(text)}
