"""Scoring entries against a query: BM25 from FTS5, one word at a time.

The weights were chosen on the labelled queries that docs/benchmarks.md describes.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from memtoad.recall.index.queries import Index, Term
from memtoad.text.words import terms, words

QUERY_LIMIT = 10 * 1024  # bytes
HISTORY_WEIGHT = 0.3  # history stays findable, but a rule that matches a third as well beats it
WORD_LIMIT = 48  # each word costs several queries, and a pasted log has thousands
_GUESS_WEIGHT = 0.7  # a synonym or a shared start may mean something else
_PREFIX_LENGTH = 6  # `config` joins `configuration` and `configurable`, which stemming keeps apart
_SHORTEST_PREFIX = 4  # fewer letters start too many unrelated words
# Past this many matches, commoner words only reorder the best entries of the rarer ones.
_MATCH_BUDGET = 2000
_LARGE_HAUL = 4 * _MATCH_BUDGET  # with so many matches, guesses would only cost time
_SHORTLIST = 150  # spare candidates, since later words and `HISTORY_WEIGHT` change the order
_FTS5_LEAST_RARITY = 1e-6  # what FTS5 gives a word that half of the entries hold

_GROUPS = """
folder directory dir | delete remove drop erase | bug defect fault | error exception failure crash
| config configuration settings | option flag switch | parameter argument | function method
| database db postgres mysql sqlite | doc documentation readme manual | example sample fixture
| spec specification standard | ci pipeline workflow | deploy release ship publish
| login signin authentication auth | permission authorization access | password credential secret
| slow latency performance | fast quick speed | retry resend reattempt | timeout deadline
| cache memoize | dependency package library | download fetch | upgrade bump | rename move
| circular cycle cyclic | deprecated legacy obsolete | conflict clash collision | merge rebase
| suffix extension | skip ignore omit | check validate verify | convert transform translate
| print output emit | log logging trace | duplicate copy repeat | limit cap quota
| parallel concurrent | lock mutex | queue backlog | schedule cron | date timestamp datetime
| money price amount currency | email mail | website site web | user customer client
| repo repository | env environment | mock stub fake | flaky intermittent | revert undo rollback
| store persist save | null none nil | list array | dict map dictionary | string text
| endpoint route | request call | image picture | js javascript | ts typescript | k8s kubernetes
"""
_SYNONYMS = [group.split() for group in _GROUPS.split("|")]
_ENDINGS = ("s", "es", "ed", "d", "ing")
_SHORTEST_STEM = 3  # or `cis` would be a form of `ci`


class Match:
    """What one entry has of the query."""

    __slots__ = ("number", "parts", "score", "words")  # a search makes thousands

    def __init__(self, number: int) -> None:
        self.number = number
        self.score = 0.0
        self.parts: dict[str, float] = {}  # what each word of the query adds to the score
        self.words: list[str] = []  # those that it holds in some inflection, not just a guess at


class Ranking(NamedTuple):
    """The outcome of a query."""

    matches: list[Match]  # the best first
    rarities: dict[str, float]  # of each word of the query; an unknown one is the rarest


class _Probe(NamedTuple):
    """One look-up on behalf of a word of the query. Probes sort with the rarest first."""

    holders: int
    word: str
    term: Term
    is_guess: bool


def rank(index: Index, query: str, limit: int, among: set[int] | None = None) -> Ranking:
    """Return the entries that match a query best."""
    total = index.total()
    holders = word_holders(index, query)
    found: dict[int, Match] = {}
    spent = 0
    is_narrowed = False
    for probe in _probes(index, holders):
        spent += probe.holders
        if spent > _MATCH_BUDGET and len(found) >= limit and not is_narrowed:
            among = {match.number for match in _best(found, max(limit, _SHORTLIST))}
            is_narrowed = True
        _credit(found, probe, index.scores(probe.term, among), total)
    matches = _in_final_order(index, _best(found, limit + _SHORTLIST))
    rarities = {word: rarity(count, total) for word, count in holders.items()}
    return Ranking(matches[:limit], rarities)


def word_holders(index: Index, query: str) -> dict[str, int]:
    """Return the words that a query is searched by, and how many entries hold each."""
    wanted = terms(query)
    if not wanted:  # it has only stopwords, so they must be what is meant
        wanted = list(dict.fromkeys(words(query)))
    return {word: index.holders(Term(word)) for word in wanted[:WORD_LIMIT]}


def rarity(holders: float, total: int) -> float:
    """Weigh a word. Unlike FTS5's own measure, this works in a diary of two entries."""
    return math.log(1 + _odds_against(holders, total))


def _odds_against(holders: float, total: int) -> float:
    return (total - holders + 0.5) / (holders + 0.5)  # BM25's halves keep it finite


def _probes(index: Index, holders: dict[str, int]) -> list[_Probe]:
    """Return the look-ups that will find something: the words themselves, and then guesses."""
    exact = [_Probe(count, word, Term(word), is_guess=False) for word, count in holders.items()]
    guesses = []
    if sum(holders.values()) < _LARGE_HAUL:
        for word in holders:
            for term in _guesses(word):
                guesses.append(_Probe(index.holders(term), word, term, is_guess=True))
    return [probe for probe in sorted(exact) + sorted(guesses) if probe.holders]


def _guesses(word: str) -> list[Term]:
    guesses = [Term(other) for other in synonyms(word)]
    if len(word) >= _SHORTEST_PREFIX and word.isalpha():
        guesses.append(Term(word[:_PREFIX_LENGTH], is_prefix=True))
    return guesses


def _credit(found: dict[int, Match], probe: _Probe, scores: dict[int, float], total: int) -> None:
    """Give each entry its score for a probe. Of one word's probes, only the best counts."""
    weight = rarity(probe.holders, total)
    if probe.is_guess:
        weight *= _GUESS_WEIGHT
    # FTS5 has multiplied by its own measure of rarity, which ours replaces.
    weight /= max(math.log(_odds_against(probe.holders, total)), _FTS5_LEAST_RARITY)
    for number, score in scores.items():
        if number not in found:
            found[number] = Match(number)
        match = found[number]
        part = score * weight
        gain = part - match.parts.get(probe.word, 0.0)
        if gain > 0:
            match.parts[probe.word] = part
            match.score += gain
        if not probe.is_guess:
            match.words.append(probe.word)


def _best(found: dict[int, Match], limit: int) -> list[Match]:
    return sorted(found.values(), key=lambda match: -match.score)[:limit]


def _in_final_order(index: Index, shortlist: list[Match]) -> list[Match]:
    """Rank history down. Of two equal scores, the newer entry comes first."""
    by_number = {match.number: match for match in shortlist}
    newest_first = []
    for listing in index.listings(by_number):
        match = by_number[listing.number]
        if listing.status != "active":
            match.score *= HISTORY_WEIGHT
        newest_first.append(match)
    return sorted(newest_first, key=lambda match: -match.score)


def synonyms(word: str) -> list[str]:
    """Return the other words of a word's group."""
    for form in _base_forms(word):
        for group in _SYNONYMS:
            if form in group:
                return [other for other in group if other != form]
    return []


def _base_forms(word: str) -> list[str]:
    """Return a word and what it may be an inflection of."""
    forms = [word]
    if word.endswith("ies"):
        forms.append(word.removesuffix("ies") + "y")
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM:
            forms += [stem, stem + "e"]
    return forms
