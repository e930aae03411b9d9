"""Comparing a text's meaning with that of a diary's entries."""

from collections.abc import Callable

from memtoad.diary.model import Entry
from memtoad.project import Project
from memtoad.recall.index import Index, with_index
from memtoad.text.words import words
from memtoad_tools.semantic.embedder import Embedder
from memtoad_tools.semantic.passages import passages, plain
from memtoad_tools.semantic.vectors import vectors

_SAME = 0.85  # a cosine that only a rewording reaches
_CLOSE = 0.65  # one that two entries on the same subject reach too
_NEIGHBOURS = 3  # enough to tell a crowded subject from a lone twin
_STRANGER = 0.2  # stands in for the neighbours that a small diary lacks


def nearness(model: Embedder, query: str) -> Callable[[Project], dict[bytes, float]]:
    """Return a function that scores a diary's entries, by their hashes in its index.

    The whole entry gives its subject, and its best stretch keeps a detail from being drowned.
    """
    wanted = model.embed([query])[0]

    def score(project: Project) -> dict[bytes, float]:
        if not words(query):
            return {}
        entries = with_index(project, _entries_by_hash)
        scores = {}
        for key, rows in vectors(model, project, "passages", entries, _passages_of):
            cosines = rows @ wanted
            whole = cosines[0]
            best_stretch = cosines[1:].max(initial=0)
            scores[key] = float(whole + best_stretch) / 2
        return scores

    return score


def saying_the_same(model: Embedder, project: Project, statement: str) -> str | None:
    """Return the slug of the active entry whose statement means the same, if there is one.

    Distinct entries on one subject come as close as a rewording does. So a close entry counts only
    when it stands out: its lead over the next ones must exceed its distance from the statement.
    """
    letters = [letter for letter in statement if letter.isalpha()]
    latin = [letter for letter in letters if letter.isascii()]
    if len(latin) <= len(letters) / 2:
        return None  # to an English model, all texts in another script look alike
    wanted = model.embed([plain(statement)])[0]
    entries = with_index(project, _entries_by_hash)
    rules = {key: entry for key, entry in entries.items() if entry.is_active and entry.statement}
    found = vectors(model, project, "statements", rules, lambda entry: [plain(entry.statement)])
    ranked = sorted((float(rows[0] @ wanted), rules[key].slug) for key, rows in found)
    if not ranked:
        return None
    best, slug = ranked.pop()
    neighbours = [cosine for cosine, _slug in ranked[-_NEIGHBOURS:]]
    neighbours += [_STRANGER] * (_NEIGHBOURS - len(neighbours))
    lead = best - sum(neighbours) / _NEIGHBOURS
    stands_out = best >= _CLOSE and lead > 1 - best
    return slug if best >= _SAME or stands_out else None


def _entries_by_hash(index: Index) -> dict[bytes, Entry]:
    """Copy the entries out, so that hooks are not locked out of the index while the model runs."""
    return {listing.hash: index.entry(listing.number) for listing in index.listings()}


def _passages_of(entry: Entry) -> list[str]:
    return passages(entry.slug, entry.text)
