"""Choosing the entries that are worth showing when nobody asked.

The bars were chosen on the labelled queries that docs/benchmarks.md describes.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.recall.index import Index
from memtoad.recall.ranking import QUERY_LIMIT, Match, Ranking, rank, rarity
from memtoad.text.words import root, searchable

_PROMPT_ENTRIES = 3  # any more would crowd out the request itself
_PROMPT_CANDIDATES = 4 * _PROMPT_ENTRIES  # some will turn out to be history
_NEAR_THE_BEST = 0.6  # below this share of the best score, a runner-up is mostly noise
_RARE_SHARE = 0.01  # a word is rare when at most this share of the entries holds it
_LEAST_WORDS = 2  # one shared word is chance, however rare it is
_SHARE_OF_PROMPT = 0.12  # a long prompt shares a few words with any entry
_CLEAR_EVIDENCE = 2.44  # the best score times the best sentence, both counted in rare words
# Among a few entries every word looks rare, so two stray words of a Why must not be enough.
_FEW_ENTRIES = 20
_CLEAR_AMONG_FEW = 4
_FILE_CANDIDATES = 60  # each use of a file shows a few unseen ones, so this lasts a session


class Offer(NamedTuple):
    """An entry to show, and the weights of the words that brought it up."""

    entry: Entry
    weights: Mapping[str, float]


def for_prompt(index: Index, prompt: str) -> list[Offer]:
    """Return up to three active entries that clearly bear on a prompt, or none."""
    ranking = rank(index, prompt[:QUERY_LIMIT], _PROMPT_CANDIDATES)
    best = []
    for match in ranking.matches:
        entry = index.entry(match.number)
        if entry.is_active:
            best.append((match, entry))
        if len(best) == _PROMPT_ENTRIES:
            break
    if not _is_clear(ranking, best):
        return []
    bar = _NEAR_THE_BEST * max(match.score for match, _entry in best)
    return [Offer(entry, match.parts) for match, entry in best if match.score >= bar]


def _is_clear(ranking: Ranking, best: list[tuple[Match, Entry]]) -> bool:
    """A good score is not enough: rare words of the prompt must also meet in one sentence.

    Both are counted in rare words, so that the bar is the same in a diary of any size.
    """
    if not any(len(match.parts) >= _LEAST_WORDS for match, _entry in best):
        return False
    rare = rarity(max(1, ranking.total * _RARE_SHARE), ranking.total)
    weights = {word: min(rare, weight) for word, weight in ranking.rarities.items()}
    score = max(match.score for match, _entry in best)
    if score < _SHARE_OF_PROMPT * sum(weights.values()):
        return False
    together = max(_best_sentence(match, entry, weights) for match, entry in best)
    evidence = (score / rare) * (together / rare)
    if ranking.total < _FEW_ENTRIES:
        return evidence >= _CLEAR_AMONG_FEW
    return evidence >= _CLEAR_EVIDENCE


def _best_sentence(match: Match, entry: Entry, weights: dict[str, float]) -> float:
    """Return the most weight of the prompt's words that one sentence of an entry holds."""
    best = 0.0
    for sentence in re.split(r"[.:!?]\s", searchable(entry.text).lower()):
        held = [word for word in match.words if root(word) in sentence]
        best = max(best, sum(weights[word] for word in held))
    return best


def for_file(index: Index, path: str) -> list[Offer]:
    """Return the active entries that apply to a file, then those that only cite it."""
    concerned = index.concerned_with([path])
    numbers = index.active(concerned.applying)
    numbers += index.active(concerned.citing - concerned.applying)
    return [Offer(index.entry(number), {}) for number in numbers[:_FILE_CANDIDATES]]


def guarding(index: Index, path: str) -> list[Entry]:
    """Return the active entries whose Forbid pattern watches a file."""
    applying = index.concerned_with([path]).applying
    return [index.entry(number) for number in index.active_guards(applying)]
