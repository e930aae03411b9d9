"""Search and unprompted recall, on labelled queries."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.workspace import table
from memtoad.project import Project
from memtoad.recall import unprompted
from memtoad.recall.index import with_index
from memtoad.recall.search import search

Search = Callable[[Project, str, int], list[dict[str, Any]]]


def report(corpus: Path, *, semantic: bool) -> None:
    """Print recall at 1 and 5, and how often the prompt hook speaks."""
    lines = (corpus / "queries.jsonl").read_text(encoding="utf-8-sig").splitlines()
    queries = [json.loads(line) for line in lines if line.strip()]
    projects = {query["corpus"]: Project.at(str(corpus / query["corpus"])) for query in queries}
    real = [query for query in queries if query["relevant"]]
    methods: dict[str, Search] = {"`search`": search}
    if semantic:
        from memtoad_tools.semantic import search as by_meaning

        methods["`search --semantic`"] = by_meaning
    rows = []
    for name, method in methods.items():
        results = [(query, method(projects[query["corpus"]], query["query"], 5)) for query in real]
        found = [sum(_is_right(query, hits[:k]) for query, hits in results) for k in (1, 5)]
        rows.append(
            (name, *(f"{count / len(real):.2f} ({count} of {len(real)})" for count in found))
        )
    table("Search", ("Method", "Recall at 1", "Recall at 5"), rows)

    def spoken(name: str, query: dict[str, Any]) -> list[dict[str, Any]]:
        return with_index(
            projects[name],
            lambda index: [e.published() for e in unprompted.for_prompt(index, query["query"])],
        )

    outcomes = {
        "Real prompts with the right entry": [_is_right(q, spoken(q["corpus"], q)) for q in real],
        "Off-topic prompts spoken on": [
            bool(spoken(q["corpus"], q)) for q in queries if not q["relevant"]
        ],
        "Other project's prompts spoken on": [
            bool(spoken(name, q)) for q in real for name in projects if name != q["corpus"]
        ],
    }
    table(
        "Unprompted recall", list(outcomes), [[f"{sum(o)} of {len(o)}" for o in outcomes.values()]]
    )


def _is_right(query: dict[str, Any], hits: list[dict[str, Any]]) -> bool:
    return any(hit["slug"] in query["relevant"] for hit in hits)
