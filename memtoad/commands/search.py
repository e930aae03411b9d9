"""`search`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, needs_install, positive
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.errors import UsageError
from memtoad.project import current_project
from memtoad.recall.search import DEFAULT_LIMIT, Hit, search

_INSTALLED = "needs the installed command"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="QUERY", help="any text")
    parser.add_argument(
        "--limit",
        type=positive,
        default=DEFAULT_LIMIT,
        metavar="N",
        help=f"default: {DEFAULT_LIMIT}",
    )
    filter_options(parser)
    parser.add_argument(
        "--semantic", action="store_true", help=f"also search by meaning; {_INSTALLED}"
    )
    parser.add_argument(
        "--all-projects", action="store_true", help=f"add registered diaries; {_INSTALLED}"
    )


def run(args: Namespace) -> Result:
    if args.semantic:
        raise needs_install("--semantic")
    if args.all_projects:
        raise needs_install("--all-projects")
    query = query_of(args)
    project = current_project()
    return found(search(project, query, args.limit, filter_of(args, project)))


def query_of(args: Namespace) -> str:
    """Return the query."""
    if not args.words:
        raise UsageError('Give some words to look for, as in: search "retry limit"')
    return " ".join(args.words)


def found(hits: list[Hit]) -> Result:
    """Return a search's result."""
    lines = []
    for hit in hits:
        lines.append(f"{hit.entry.slug} ({', '.join(hit.marks())})")
        lines.append(f"    {hit.passage}")
    text = "\n".join(lines) or "Nothing in the diary matches."
    return Result([hit.published() for hit in hits], text)
