"""Search by meaning. This module loads without the `semantic` extra; its functions check for it."""

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.search import DEFAULT_LIMIT, EVERYTHING, Filter, Hit, require_query_size
from memtoad_tools.cross_project.ranking import Meaning, PooledSearch, search_one
from memtoad_tools.semantic import model_files


def is_ready() -> bool:
    """Say whether the extra is installed and the model is on disk. Nothing is downloaded."""
    try:
        model_files.require_extra()
        return model_files.on_disk(model_files.chosen()) is not None
    except (MemtoadError, OSError):
        return False


def search(
    project: Project, query: str, limit: int = DEFAULT_LIMIT, only: Filter = EVERYTHING
) -> list[Hit]:
    """Return what plain search returns, ranked by meaning and by words together."""
    return search_one(project, PooledSearch(query, limit, only, meaning_of(query)))


def meaning_of(query: str, model: str | None = None) -> Meaning:
    """Return a function that says how near each of a diary's entries is to the query."""
    require_query_size(query)
    model_files.require_extra()
    from memtoad_tools.semantic import embedder, similarity  # these need the extra

    return similarity.nearness(embedder.load(model_files.obtain(model_files.chosen(model))), query)


def saying_the_same(project: Project, statement: str) -> str | None:
    """Return the slug of an active entry that seems to say the same in other words."""
    model_files.require_extra()
    from memtoad_tools.semantic import embedder, similarity  # these need the extra

    model = embedder.load(model_files.obtain(model_files.chosen()))
    return similarity.saying_the_same(model, project, statement)
