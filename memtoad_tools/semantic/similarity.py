"""Comparing a text's meaning with that of a diary's entries."""

from collections.abc import Callable

from memtoad.project import Project
from memtoad.recall.index import with_index
from memtoad.recall.words import words
from memtoad_tools.semantic.embedder import Embedder
from memtoad_tools.semantic.passages import passages, plain
from memtoad_tools.semantic.vectors import vectors

_SAME = 0.8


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
    """Return the slug of the active entry whose statement means the same, if there is one."""
    if not words(statement):
        return None
    wanted = model.embed([plain(statement)])[0]
    entries = _texts(project, "statement", "status = 'active' AND statement != ''")
    found = vectors(model, project, "statements", entries, lambda entry: [plain(entry[1])])
    ranked = sorted(((float(rows[0] @ wanted), entries[key][0]) for key, rows in found))
    return ranked[-1][1] if ranked and ranked[-1][0] >= _SAME else None


def _texts(project: Project, column: str, condition: str) -> dict[bytes, tuple[str, str]]:
    """Copy the texts out, so that hooks are not locked out of the index while the model runs."""
    query = f"SELECT hash, slug, {column} FROM entries JOIN texts USING (id) WHERE {condition}"
    rows = with_index(project, lambda index: index.rows(query))
    return {key: (slug, text) for key, slug, text in rows}
