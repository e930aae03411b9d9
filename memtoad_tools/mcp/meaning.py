"""Search by meaning where it is ready. It is an extra, so no failure in it fails a call."""

import logging

from memtoad.project import Project
from memtoad.recall import search as plain
from memtoad_tools import semantic

_log = logging.getLogger(__name__)


def search(project: Project, query: str, limit: int) -> list[plain.Hit]:
    """Return the best entries, by meaning or else by their words."""
    plain.require_query_size(query)
    try:
        if semantic.is_ready():
            return semantic.search(project, query, limit)
    except Exception as error:
        _log.warning("Search by meaning failed, so plain search answered: %s", error)
    return plain.search(project, query, limit)


def saying_the_same(project: Project, statement: str) -> str | None:
    """Return the slug of an active entry that says the same in other words."""
    try:
        return semantic.saying_the_same(project, statement) if semantic.is_ready() else None
    except Exception as error:
        _log.warning("The check for reworded duplicates failed: %s", error)
        return None
