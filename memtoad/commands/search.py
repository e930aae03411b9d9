"""`search`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, needs_install, positive
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.errors import UsageError
from memtoad.project import current_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INSTALLED = "needs the installed command"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="QUERY", help="any text")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="default: 10")
    filter_options(parser)
    parser.add_argument(
        "--semantic", action="store_true", help=f"also search by meaning; {_INSTALLED}"
    )
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def run(args: Namespace) -> Result:
    from memtoad.recall.search import search as find

    if args.semantic or args.all_projects:
        raise needs_install("--semantic" if args.semantic else "--all-projects")
    query, project = query_of(args), current_project()
    return found(find(project, query, args.limit, filter_of(args, project)))


def query_of(args: Namespace) -> str:
    """Return the query."""
    if not args.words:
        raise UsageError('Give some words to look for, as in: search "retry limit"')
    return " ".join(args.words)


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
