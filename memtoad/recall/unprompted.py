"""Choosing the entries that are worth showing when nobody asked."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.recall.brief import flowed
from memtoad.recall.index import Index
from memtoad.recall.ranking import Match, Ranking
from memtoad.recall.search import QUERY_LIMIT, passage
from memtoad.text import globs
from memtoad.text.words import root, searchable

PROMPT_ENTRIES = 3
_CLEAR_EVIDENCE = 2.44
# Among a few entries every word looks rare, so two stray words of a Why must not be enough.
_FEW_ENTRIES = 20
_CLEAR_AMONG_FEW = 4
_SHARE_OF_PROMPT = 0.12
_NEAR_THE_BEST = 0.6
_FILE_CANDIDATES = 60
_STATEMENT_LENGTH = 1200
_WHY_LENGTH = 400


def for_prompt(index: Index, prompt: str) -> list[Entry]:
    """Return up to three active entries that clearly bear on a prompt, or none."""
    ranking = Ranking(index, prompt[:QUERY_LIMIT], 4 * PROMPT_ENTRIES)
    found = ((match, index.entry(match.number)) for match in ranking.matches)
    best = [pair for pair in found if pair[1].status == "active"][:PROMPT_ENTRIES]
    if not best or not _is_clear(ranking, best):
        return []
    return [entry for match, entry in best if match.score >= _NEAR_THE_BEST * best[0][0].score]


def _is_clear(ranking: Ranking, best: list[tuple[Match, Entry]]) -> bool:
    """A good score is not enough: rare words of the prompt must also meet in one sentence.

    Both are counted in rare words, so that the bar is the same in a diary of any size.
    """
    rare = ranking.weight(max(1, ranking.total / 100))
    weights = {word: min(rare, rarity) for word, rarity in ranking.rarity.items()}
    score = best[0][0].score
    if all(len(match.parts) < 2 for match, _ in best):
        return False
    together = max(
        sum(weights[word] for word in match.words if root(word) in sentence)
        for match, entry in best
        for sentence in re.split(r"[.:!?]\s", searchable(entry.text).lower())
    )
    bar = _CLEAR_EVIDENCE if ranking.total >= _FEW_ENTRIES else _CLEAR_AMONG_FEW
    covers_prompt = score >= _SHARE_OF_PROMPT * sum(weights.values())
    return covers_prompt and score * together >= bar * rare**2


def for_file(index: Index, path: str) -> list[Entry]:
    """Return the active entries that apply to a file, then those that cite it, newest first."""
    found = index.for_paths([path])
    query = (
        f"SELECT id FROM entries WHERE id IN ({', '.join(map(str, found))}) AND status = 'active' "
        "ORDER BY kind DESC, day DESC, line"
    )
    numbers = sorted((number for (number,) in index.rows(query)), key=lambda n: not found[n])
    entries = ((found[number], index.entry(number)) for number in numbers[:_FILE_CANDIDATES])
    return [e for applies, e in entries if not applies or globs.covers(e.applies_to, path)]


def guarding(index: Index, path: str) -> list[Entry]:
    """Return the active entries whose Forbid pattern watches a file."""
    applying = ", ".join(str(n) for n, applies in index.for_paths([path]).items() if applies)
    query = f"SELECT id FROM entries WHERE id IN ({applying}) AND guard AND status = 'active'"
    return [index.entry(number) for (number,) in index.rows(query)]


def described(entry: Entry) -> str:
    """Return an entry as one list item: its statement, or a passage of a long one, and its Why."""
    statement = flowed(entry.statement)
    if len(statement) > _STATEMENT_LENGTH or not statement:
        statement = f"(an excerpt) {passage(entry.text, {})}"
    why = " ".join(entry.why.split())
    why = why if len(why) <= _WHY_LENGTH else why[:_WHY_LENGTH].rpartition(" ")[0] + "…"
    return f"- {entry.slug} ({entry.kind}): {statement}" + (f"\n  Why: {why}" if why else "")
