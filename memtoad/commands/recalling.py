"""`brief` and `search`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, needs_install, positive
from memtoad.errors import UsageError
from memtoad.project import Project, current_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memtoad.recall.brief import Briefing
    from memtoad.recall.search import Filter

_INSTALLED = "needs the installed command"


def brief_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget", type=positive, default=2000, metavar="N", help="tokens (default: 2000)"
    )
    parser.add_argument("--explain", action="store_true", help="say why each item is in or out")
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def brief(args: Namespace) -> Result:
    from memtoad.recall.brief import brief as build

    if args.all_projects:
        raise needs_install("--all-projects")
    return briefed(
        build(current_project(), os.getcwd(), args.budget, explain=args.explain), args.explain
    )


def briefed(briefing: Briefing, explain: bool) -> Result:
    """Return a briefing's result."""
    data: dict[str, Any] = {"text": briefing.text, "left_out": briefing.left_out}
    lines = [briefing.text]
    if explain:
        data["items"] = briefing.explanation()
        lines.append("\nWhy each item is in or out:")
        for row in data["items"]:
            verdict = "in " if row["included"] else "out"
            lines.append(f"{verdict} {row['kind']} {row['name']}: {row['reason']}")
    return Result(data, "\n".join(lines))


def filter_options(parser: ArgumentParser) -> None:
    """Add the options that `filter_of` reads."""
    parser.add_argument("--kind", choices=("decision", "lesson"), help="only this kind")
    parser.add_argument("--tag", help="only entries with this tag")
    parser.add_argument("--path", help="only entries that apply to or cite this file or folder")


def filter_of(args: Namespace, project: Project) -> Filter:
    """Return the filter that was asked for. A path may start here or at the project's root."""
    from memtoad.recall.search import Filter

    path = args.path
    if path:
        from_root = not os.path.exists(path) and os.path.exists(
            project.path(path.partition("/")[0])
        )
        inside = project.relative(project.path(path) if from_root else os.path.abspath(path))
        path = path if inside is None else inside
    return Filter(args.kind, args.tag, path)


def search_options(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="QUERY", help="any text")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")
    filter_options(parser)
    parser.add_argument(
        "--semantic", action="store_true", help=f"also search by meaning; {_INSTALLED}"
    )
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def query_of(args: Namespace) -> str:
    """Return the query."""
    if not args.words:
        raise UsageError('Give some words to look for, as in: search "retry limit"')
    return " ".join(args.words)


def search(args: Namespace) -> Result:
    from memtoad.recall.search import search as find

    if args.semantic or args.all_projects:
        raise needs_install("--semantic" if args.semantic else "--all-projects")
    query, project = query_of(args), current_project()
    return found(find(project, query, args.limit, filter_of(args, project)))


def found(hits: list[dict[str, Any]]) -> Result:
    """Return a search's result. A hit from another diary has a `project`."""
    lines = []
    for hit in hits:
        marks = [hit["kind"], hit["date"], hit.get("project") and f"from {hit['project']}"]
        if hit["status"] != "active":
            successor = hit["status"] == "superseded" and hit["superseded_by"]
            marks.append(f"superseded by {successor}" if successor else hit["status"])
        lines += [f"{hit['slug']} ({', '.join(filter(None, marks))})", f"    {hit['passage']}"]
    return Result(hits, "\n".join(lines) or "Nothing in the diary matches.")
