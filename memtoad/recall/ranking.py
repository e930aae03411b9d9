"""Scoring entries against a query: BM25 from FTS5, one word at a time."""

from __future__ import annotations

import math

from memtoad.recall.index import Index
from memtoad.recall.synonyms import synonyms
from memtoad.text.words import terms, words

_WORD_LIMIT = 48
_PREFIX_WEIGHT = 0.7
_SYNONYM_WEIGHT = 0.7
_HISTORY_WEIGHT = 0.3
# Slug, When and tags, statement, whole text. Low weights make repeats saturate more slowly.
_SCORE = "bm25(words, 1.5, 3.0, 0.3, 0.6)"
# Past this many matches, commoner words only reorder the best entries of the rarer ones.
_MATCH_BUDGET = 2000
_SHORTLIST = 150


class Match:
    """An entry's `score`, and the query `words` that it holds in some inflection."""

    __slots__ = ("number", "parts", "score", "words")

    def __init__(self, number: int) -> None:
        self.number = number
        self.score = 0.0
        self.parts: dict[str, float] = {}
        self.words: list[str] = []


class Ranking:
    """The best `matches` first. `rarity` weighs each query word; an unknown one weighs most."""

    def __init__(self, index: Index, query: str, limit: int, among: set[int] | None = None) -> None:
        self._index = index
        self.total = sum(total for total, _ in index.fact("counts").values())
        self._found: dict[int, Match] = {}
        self.words = (terms(query) or list(dict.fromkeys(words(query))))[:_WORD_LIMIT]
        holders = {word: self._count(f'"{word}"') for word in self.words}
        self.rarity = {word: self.weight(count) for word, count in holders.items()}
        probes = [(count, word, f'"{word}"', 1.0) for word, count in holders.items()]
        probes.sort()
        if sum(holders.values()) < 4 * _MATCH_BUDGET:  # a large haul needs no widening
            related = [probe for word in self.words for probe in self._related(word)]
            probes += sorted(related)
        spent = 0
        for count, word, phrase, share in (probe for probe in probes if probe[0]):
            spent += count
            if spent > _MATCH_BUDGET and len(self._found) >= limit:
                among = {match.number for match in self._best(max(limit, _SHORTLIST))}
            self._add(word, phrase, share, count, among)
        self.matches = self._ordered(limit)

    def weight(self, holders: float) -> float:
        """Return a word's rarity. Unlike FTS5's own measure, it works in a diary of two entries."""
        return math.log(1 + (self.total - holders + 0.5) / (holders + 0.5))

    def _count(self, phrase: str) -> int:
        return int(self._index.rows("SELECT count(*) FROM words WHERE words MATCH ?", phrase)[0][0])

    def _related(self, word: str) -> list[tuple[int, str, str, float]]:
        phrases = [(f'"{other}"', _SYNONYM_WEIGHT) for other in synonyms(word)]
        if len(word) > 3 and word.isalpha():
            phrases.append((f'"{word[:6]}"*', _PREFIX_WEIGHT))  # config, configurable
        return [(self._count(phrase), word, phrase, share) for phrase, share in phrases]

    def _add(
        self, word: str, phrase: str, share: float, count: int, among: set[int] | None
    ) -> None:
        theirs = math.log((self.total - count + 0.5) / (count + 0.5))
        factor = -share * self.weight(count) / (theirs if theirs > 0 else 1e-6)
        only = "" if among is None else f" AND +rowid IN ({', '.join(map(str, among))})"
        query = f"SELECT rowid, {_SCORE} FROM words WHERE words MATCH ?{only}"
        for number, raw in self._index.rows(query, phrase):
            match = self._found.get(number) or self._found.setdefault(number, Match(number))
            gain = raw * factor - match.parts.get(word, 0.0)
            if gain > 0:
                match.parts[word] = raw * factor
                match.score += gain
            if share == 1:
                match.words.append(word)

    def _best(self, limit: int) -> list[Match]:
        return sorted(self._found.values(), key=lambda match: -match.score)[:limit]

    def _ordered(self, limit: int) -> list[Match]:
        shortlist = self._best(limit + _SHORTLIST)
        numbers = ", ".join(str(match.number) for match in shortlist)
        query = (
            "SELECT id, status = 'active', -replace(substr(day || '-00-00', 1, 10), '-', ''), "
            f"kind, line FROM entries WHERE id IN ({numbers})"
        )
        ties = {}
        for number, active, *tie in self._index.rows(query):
            match, ties[number] = self._found[number], tie
            match.score *= 1 if active else _HISTORY_WEIGHT
        return sorted(shortlist, key=lambda match: (-match.score, ties[match.number]))[:limit]
