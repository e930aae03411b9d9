"""Searching this diary and the registered ones together."""

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.search import Hit
from memtoad_tools.cross_project import registry
from memtoad_tools.cross_project.ranking import PooledSearch


def search_all(current: Project | None, pooled: PooledSearch) -> tuple[list[Hit], list[str]]:
    """Return the best entries of this and every registered diary, and warnings."""
    others, warnings = registry.other_projects(current)
    readable = []
    if current:
        pooled.count(current)
        readable.append((registry.name_of(current), current))
    for name, project in others:
        try:
            pooled.count(project)
        except MemtoadError as error:
            warnings.append(registry.unreadable(name, error))
        else:
            readable.append((name, project))
    hits = []
    for name, project in readable:
        for hit in pooled.hits(project):
            hits.append(hit._replace(project=name, project_path=project.root))
    hits.sort(key=lambda hit: -hit.score)
    return hits[: pooled.limit], warnings
