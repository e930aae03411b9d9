"""Choosing the entries that are worth showing when nobody asked.

Clear evidence earns an entry its full text, and moderate evidence a line. Evidence from words is
counted in rare words, so that a bar is the same in a diary of any size. The bars were chosen on the
labelled prompts and episodes that docs/benchmarks.md describes.
"""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.recall import in_turns
from memtoad.recall.index import Index
from memtoad.recall.index.queries import Term
from memtoad.recall.index.schema import Name
from memtoad.recall.ranking import QUERY_LIMIT, WORD_LIMIT, Match, rank, rarity
from memtoad.text import globs
from memtoad.text.lines import one_line
from memtoad.text.words import root, searchable, terms

_CLOSEST = 5  # of one file; the others are only named
_BEST = 3  # any more would crowd out the work itself
_LIKELY = 10  # a prompt's entry is among this many about half of the time, even in other words
_CANDIDATES = 12  # some will turn out to be history
_NEAR_THE_BEST = 0.6  # below this share of the best score, a runner-up is mostly noise
_RARE_SHARE = 0.01  # a word is rare when at most this share of the entries holds it
_LEAST_WORDS = 2  # one shared word is chance, however rare it is

# A long text shares a few words with any entry, so each bar also asks for a share of the text.
_PROMPT_EVIDENCE = 4  # the best score times the best sentence
_PROMPT_SHARE = 0.45
_WORK_SCORE = 2.5
_WORK_SHARE = 0.5
_EXPECTED_WORK_SHARE = 0.35  # for an entry that a prompt pointed to as well

_COMMON = 200  # a word that so many entries hold singles none out, and is slow to score
_OUTPUT_LIMIT = 64 * 1024  # characters that are looked at
_CUED = 60  # each event shows the unseen ones that fit, so this lasts a session
# The folders of a path would pass for words. This is compiled on first use.
_PATH_OR_ADDRESS = r"(?<![\w./@-])[\w.@-]*/[\w./@-]*"


class Offer(NamedTuple):
    """An entry to show, and the weights of the words that brought it up."""

    entry: Entry
    weights: Mapping[str, float]
    is_clear: bool = True  # otherwise it gets only a line


class Found(NamedTuple):
    """What bears on an event."""

    offers: list[Offer]
    names: list[Name]  # of every entry about the event's files, the closest first


class Candidate(NamedTuple):
    """An active entry that shares words with a text."""

    entry: Entry
    match: Match
    score: float  # in rare words
    share: float  # of the weight of all the text's words


class Reading(NamedTuple):
    """How a text's words meet the diary."""

    candidates: list[Candidate]  # the best first
    weights: dict[str, float]  # of each word, where a rare one has 1


def read(index: Index, text: str, limit: int = _LIKELY) -> Reading:
    """Weigh a text against the active entries."""
    ranking = rank(index, text[:QUERY_LIMIT], _CANDIDATES)
    if not ranking.matches:
        return Reading([], {})
    rare = rarity(max(1, index.total() * _RARE_SHARE), index.total())
    weights = {word: min(1, weight / rare) for word, weight in ranking.rarities.items()}
    candidates = []
    for match in ranking.matches:
        entry = index.entry(match.number)
        if entry.is_active:
            score = match.score / rare
            candidates.append(Candidate(entry, match, score, score / sum(weights.values())))
        if len(candidates) == limit:
            break
    return Reading(candidates, weights)


def for_prompt(reading: Reading) -> list[Offer]:
    """Return up to three entries that bear on a prompt, or none.

    A good score is not enough: rare words of the prompt must also meet in one sentence.
    """
    best = reading.candidates[:_BEST]
    if not any(len(candidate.match.parts) >= _LEAST_WORDS for candidate in best):
        return []
    first = best[0]
    together = max(_best_sentence(candidate, reading.weights) for candidate in best)
    evidence = first.score * together
    if evidence < _PROMPT_EVIDENCE or first.share < _PROMPT_SHARE:
        return []
    near = [candidate for candidate in best if candidate.score >= _NEAR_THE_BEST * first.score]
    return [Offer(candidate.entry, candidate.match.parts) for candidate in near]


def _best_sentence(candidate: Candidate, weights: dict[str, float]) -> float:
    """Return the most weight of the prompt's words that one sentence of an entry holds."""
    best = 0.0
    for sentence in re.split(r"[.:!?]\s", searchable(candidate.entry.text).lower()):
        held = [word for word in candidate.match.words if root(word) in sentence]
        best = max(best, sum(weights[word] for word in held))
    return best


def for_files(index: Index, paths: list[str]) -> Found:
    """Return the entries that are closest to each file, and the names of all that are about one.

    The closest are the same whatever a context has seen, so a file's second use brings no more.
    """
    rankings = [index.closest_first(path) for path in paths if path not in index.project.diary]
    closest = in_turns([ranking[:_CLOSEST] for ranking in rankings])
    offers = [Offer(index.entry(number), {}) for number in closest]
    return Found(offers, index.active_names(in_turns(rankings)))


def for_output(index: Index, output: str) -> list[Offer]:
    """Return the entries that have an error message which a command printed."""
    if len(output) > _OUTPUT_LIMIT:  # errors are at one end or the other
        output = f"{output[: _OUTPUT_LIMIT // 2]} {output[-_OUTPUT_LIMIT // 2 :]}"
    cued = index.cued_by(one_line(output))
    offers = []
    for number in index.active(set(cued))[:_CUED]:
        offers.append(Offer(index.entry(number), dict.fromkeys(terms(cued[number]), 1.0)))
    return offers


def for_work(index: Index, text: str, expected: Container[str], before: str = "") -> list[Offer]:
    """Return a line for each entry that an edit, a command or a failure has much in common with.

    `expected` holds the slugs that the prompts pointed to. Words that were there `before` an edit
    say nothing about it.
    """
    old = set(terms(before[:QUERY_LIMIT]))
    without_paths = re.sub(_PATH_OR_ADDRESS, " ", text[:QUERY_LIMIT])
    new = [word for word in terms(without_paths) if word not in old]
    holders = {word: index.active_holders(Term(word), _COMMON) for word in new[:WORD_LIMIT]}
    telling = [word for word, count in holders.items() if count < _COMMON]
    if len([word for word in telling if holders[word]]) < _LEAST_WORDS:
        return []
    offers = []
    for candidate in read(index, " ".join(telling), _BEST).candidates:
        bar = _EXPECTED_WORK_SHARE if candidate.entry.slug in expected else _WORK_SHARE
        if candidate.score >= _WORK_SCORE and candidate.share >= bar:
            offers.append(Offer(candidate.entry, candidate.match.parts, is_clear=False))
    return offers


def guarding(index: Index, path: str) -> list[Entry]:
    """Return the active entries whose Forbid pattern watches a file."""
    entries = map(index.entry, index.active_guards(index.concerned_with([path])))
    return [entry for entry in entries if entry.forbid and globs.covers(entry.applies_to, path)]
