"""Comparing a text's meaning with that of a diary's entries."""

from collections.abc import Callable

from memtoad.project import Project
from memtoad.recall.index import with_index
from memtoad.text.words import words
from memtoad_tools.semantic.embedder import Embedder
from memtoad_tools.semantic.passages import passages, plain
from memtoad_tools.semantic.vectors import vectors

_SAME = 0.85
_CLOSE = 0.65
_NEIGHBOURS = 3
_STRANGER = 0.2  # stands in for the neighbours that a small diary lacks


def nearness(model: Embedder, query: str) -> Callable[[Project], dict[bytes, float]]:
    """Return a function that scores a diary's entries, by their hashes in its index.

    The whole entry gives its subject, and its best stretch keeps a detail from being drowned.
    """
    wanted = model.embed([query])[0]

    def score(project: Project) -> dict[bytes, float]:
        if not words(query):
            return {}
        entries, scores = _texts(project, "text", "1"), {}
        for key, rows in vectors(model, project, "passages", entries, lambda e: passages(*e)):
            cosines = rows @ wanted
            scores[key] = float(cosines[0] + cosines[1:].max(initial=0)) / 2
        return scores

    return score


def twin(model: Embedder, project: Project, statement: str) -> str | None:
    """Return the slug of the active entry whose statement means the same, if there is one.

    Distinct entries on one subject come as close as a rewording does. So a close entry counts only
    when it stands out: its lead over the next ones must exceed its distance from the statement.
    """
    letters = [letter for letter in statement if letter.isalpha()]
    if 2 * sum(map(str.isascii, letters)) <= len(letters):
        return None  # to an English model, all texts in another script look alike
    wanted = model.embed([plain(statement)])[0]
    entries = _texts(project, "statement", "status = 'active' AND statement != ''")
    found = vectors(model, project, "statements", entries, lambda entry: [plain(entry[1])])
    ranked = sorted(((float(v[0] @ wanted), entries[key][0]) for key, v in found), reverse=True)
    (best, slug), *rest = (ranked + [(_STRANGER, "")] * (_NEIGHBOURS + 1))[: _NEIGHBOURS + 1]
    lead = best - sum(cosine for cosine, _ in rest) / _NEIGHBOURS
    return slug if best >= _SAME or (best >= _CLOSE and lead > 1 - best) else None


def _texts(project: Project, column: str, condition: str) -> dict[bytes, tuple[str, str]]:
    """Copy the texts out, so that hooks are not locked out of the index while the model runs."""
    query = f"SELECT hash, slug, {column} FROM entries JOIN texts USING (id) WHERE {condition}"
    rows = with_index(project, lambda index: index.rows(query))
    return {key: (slug, text) for key, slug, text in rows}
