"""Search and unprompted recall, on labelled queries."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from benchmarks import episodes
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
    """Print recall at 1 and 5, and how often the hooks speak."""
    queries = _read_queries(corpus / "queries.jsonl")
    if (corpus / "ordinary.jsonl").is_file():
        queries += _read_queries(corpus / "ordinary.jsonl")
    projects = {query.corpus: Project.at(str(corpus / query.corpus)) for query in queries}
    real = [query for query in queries if query.relevant]
    rows = [("`search`", *_recall(search, projects, real))]
    if semantic:
        rows.append(("`search --semantic`", *_recall(search_by_meaning, projects, real)))
    table("Search", ("Method", "Recall at 1", "Recall at 5"), rows)
    _report_unprompted(projects, queries)
    if (corpus / "episodes.jsonl").is_file():
        episodes.report(corpus)


def _read_queries(path: Path) -> list[Query]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [Query.model_validate_json(line) for line in lines if line.strip()]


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
        offers = _offers(projects[query.corpus], query.query)
        if not query.relevant:
            off_topic.append(offers)
            continue
        right.append([offer for offer in offers if offer.entry.slug in query.relevant])
        for name, project in projects.items():
            if name != query.corpus:
                elsewhere.append(_offers(project, query.query))
    rows = [
        _row("Real prompts, with the right entry", right),
        _row("Off-topic and ordinary prompts", off_topic),
        _row("The other project's prompts", elsewhere),
    ]
    table("Unprompted recall", ("Prompts", "The prompt hook speaks"), rows)


def _row(name: str, outcomes: list[list[unprompted.Offer]]) -> tuple[str, str]:
    spoken = [offers for offers in outcomes if offers]
    return name, f"{len(spoken)} of {len(outcomes)}"


def _offers(project: Project, prompt: str) -> list[unprompted.Offer]:
    return unprompted.for_prompt(with_index(project, lambda index: unprompted.read(index, prompt)))
