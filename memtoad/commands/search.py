"""`search`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from memtoad.commands import Result, needs_install, positive
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.diary.stale.marks import caution
from memtoad.errors import UsageError
from memtoad.project import Project, current_project
from memtoad.recall.index.queries import SessionMatch
from memtoad.recall.search import DEFAULT_LIMIT, Filter, Hit, search, search_session
from memtoad.text.lines import one_line

_INSTALLED = "needs the installed command"
_UNASKED_NOTES = 5  # so that they do not crowd the entries out
_PASSAGE_LENGTH = 400  # some scripts have no spaces, so a count of words does not bound it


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
        "--notes",
        action="store_true",
        help="list notes and open items in the JSON too, and up to --limit of them",
    )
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
    only = filter_of(args, project)
    return found(search(project, query, args.limit, only), notes_for(args, project, only))


def query_of(args: Namespace) -> str:
    """Return the query."""
    if not args.words:
        raise UsageError('Give some words to look for, as in: search "retry limit"')
    return " ".join(args.words)


def notes_for(args: Namespace, project: Project, only: Filter) -> list[SessionMatch]:
    """Return the notes and open items to list after the entries."""
    if args.notes:
        return search_session(project, query_of(args), args.limit)
    # Programs expect only entries, and so does someone who asks for a kind, a tag or a path.
    if args.json or any(only):
        return []
    return search_session(project, query_of(args), min(args.limit, _UNASKED_NOTES))


def found(hits: list[Hit], notes: Sequence[SessionMatch] = ()) -> Result:
    """Return a search's result."""
    data = [hit.published() for hit in hits]
    lines = []
    for hit in hits:
        lines.append(f"{hit.entry.heading_name} ({', '.join(hit.marks())})")
        lines.append(f"    {hit.passage}")
        if hit.stale:
            lines.append(f"    {caution(hit.stale)}")
    for kind, date, text, snippet in notes:
        passage = one_line(snippet, _PASSAGE_LENGTH)
        data.append({"kind": kind, "date": date or None, "text": text, "passage": passage})
        marks = filter(None, [kind.replace("_", " "), date])
        lines.append(f"({', '.join(marks)})")
        lines.append(f"    {passage}")
    return Result(data, "\n".join(lines) or "Nothing in the diary matches.")
