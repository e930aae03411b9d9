"""Deciding whether a passage speaks of an entry, by its slug or in its words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.diary.model import Entry
from memtoad.diary.read.links import SLUG
from memtoad.text.words import terms
from memtoad_tools.audit.instructions import Passage

_ENOUGH = 0.6  # the share of a rule's words that a restatement has
_LONGEST_SENTENCE = 1000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\n")
_NAME = re.compile(rf"(?P<pointed>`|(?:→|->)\s*|#)?(?<![\w/-])(?P<slug>{SLUG})(?![\w/-])")
_ENDING = re.compile(r"(?<=...)(?:ing|ies|ed|es|[esy])$")
_STEM_LENGTH = 7  # `migration` and `migrating` agree up to here


@dataclass(frozen=True)
class Mentions:
    """Passages, indexed by the slugs and the words in them."""

    by_slug: dict[str, dict[Passage, int]]
    by_stem: dict[str, list[Passage]]

    @classmethod
    def of(cls, passages: list[Passage]) -> "Mentions":
        """Index the passages."""
        by_slug: dict[str, dict[Passage, int]] = {}
        by_stem: dict[str, list[Passage]] = {}
        for passage in passages:
            for key, offset in _names(passage.text):
                by_slug.setdefault(key, {}).setdefault(passage, passage.line_at(offset))
            if not passage.managed:  # these name their entry, and stand for no other
                for stem in _stems(passage.text):
                    by_stem.setdefault(stem, []).append(passage)
        return cls(by_slug, by_stem)

    def naming(self, slug: str) -> dict[Passage, int]:
        """Return each passage that has this slug, with the slug's line."""
        return self.by_slug.get(slug.casefold(), {})

    def restating(self, entry: Entry) -> dict[Passage, float]:
        """Return each passage with most words of the entry's first sentence, and their share."""
        stems = _stems(_SENTENCE_END.split(entry.statement[:_LONGEST_SENTENCE])[0])
        votes: Counter[Passage] = Counter()
        for stem in stems:
            votes.update(self.by_stem.get(stem, ()))
        needed = _words_needed(len(stems))
        return {passage: got / len(stems) for passage, got in votes.items() if got >= needed}


def _words_needed(count: int) -> float:
    """A short rule has to be there in full, and a single word proves nothing."""
    if count <= 2:
        return 2
    return max(3, count * _ENOUGH)


def _names(text: str) -> Iterator[tuple[str, int]]:
    """A one-word slug is also just a word, so it counts only when quoted or pointed at."""
    for found in _NAME.finditer(text):
        slug = found["slug"]
        if found["pointed"] or "-" in slug or "_" in slug:
            yield slug.casefold(), found.start("slug")


def _stems(text: str) -> set[str]:
    return {_ENDING.sub("", word)[:_STEM_LENGTH] for word in terms(text)}
