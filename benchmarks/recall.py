"""Search and unprompted recall, on labelled queries."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from benchmarks.workspace import table
from memtoad.project import Project
from memtoad.recall import unprompted
from memtoad.recall.index import with_index
from memtoad.recall.search import Hit, search
from memtoad_tools.semantic import search as search_by_meaning

Search = Callable[[Project, str, int], list[Hit]]
_DEPTHS = (1, 5)


class Query(BaseModel):
    """One line of queries.jsonl."""

    corpus: str
    query: str
    relevant: list[str]  # empty for a prompt that is off the topic

    def is_answered_by(self, slugs: list[str]) -> bool:
        """Say whether any of these entries is a right one."""
        return any(slug in self.relevant for slug in slugs)


def report(corpus: Path, *, semantic: bool) -> None:
    """Print recall at 1 and 5, and how often the prompt hook speaks."""
    lines = (corpus / "queries.jsonl").read_text(encoding="utf-8-sig").splitlines()
    queries = [Query.model_validate_json(line) for line in lines if line.strip()]
    projects = {query.corpus: Project.at(str(corpus / query.corpus)) for query in queries}
    real = [query for query in queries if query.relevant]
    rows = [("`search`", *_recall(search, projects, real))]
    if semantic:
        rows.append(("`search --semantic`", *_recall(search_by_meaning, projects, real)))
    table("Search", ("Method", "Recall at 1", "Recall at 5"), rows)
    _report_unprompted(projects, queries)


def _recall(method: Search, projects: dict[str, Project], queries: list[Query]) -> list[str]:
    found = dict.fromkeys(_DEPTHS, 0)
    for query in queries:
        hits = method(projects[query.corpus], query.query, max(_DEPTHS))
        for depth in _DEPTHS:
            if query.is_answered_by([hit.entry.slug for hit in hits[:depth]]):
                found[depth] += 1
    return [f"{count / len(queries):.2f} ({count} of {len(queries)})" for count in found.values()]


def _report_unprompted(projects: dict[str, Project], queries: list[Query]) -> None:
    right = []
    off_topic = []
    elsewhere = []
    for query in queries:
        slugs = _offered(projects[query.corpus], query.query)
        if not query.relevant:
            off_topic.append(bool(slugs))
            continue
        right.append(query.is_answered_by(slugs))
        for name, project in projects.items():
            if name != query.corpus:
                elsewhere.append(bool(_offered(project, query.query)))
    outcomes = {
        "Real prompts with the right entry": right,
        "Off-topic prompts spoken on": off_topic,
        "Other project's prompts spoken on": elsewhere,
    }
    row = [f"{outcome.count(True)} of {len(outcome)}" for outcome in outcomes.values()]
    table("Unprompted recall", list(outcomes), [row])


def _offered(project: Project, prompt: str) -> list[str]:
    offers = with_index(project, lambda index: unprompted.for_prompt(index, prompt))
    return [offer.entry.slug for offer in offers]
