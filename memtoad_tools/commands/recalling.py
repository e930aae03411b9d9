"""`brief` and `search`, with the options that only the installed command has."""

import os
import sys
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, recalling
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project, current_project, find_project

brief_options = recalling.brief_options


def brief(args: Namespace) -> Result:
    if not args.all_projects:
        return recalling.brief(args)
    from memtoad_tools.pooled_brief import brief_all

    briefing, warnings = brief_all(
        _starting_point(), os.getcwd(), args.budget, explain=args.explain
    )
    _warn(warnings)
    return recalling.briefed(briefing, args.explain)


def search_options(parser: ArgumentParser) -> None:
    recalling.search_options(parser)
    parser.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        help="the ONNX model for --semantic (default: $MEMTOAD_MODEL, or all-MiniLM-L6-v2)",
    )


def search(args: Namespace) -> Result:
    if args.model is not None and not args.semantic:
        raise UsageError("--model chooses the model for --semantic. Add --semantic, or drop it.")
    if not args.semantic and not args.all_projects:
        return recalling.search(args)
    from memtoad_tools import pooled_search, semantic

    query = recalling.query_of(args)
    project = _starting_point() if args.all_projects else current_project()
    only = recalling.filter_of(args, project or Project(os.getcwd()))
    meaning = semantic.meaning_of(query, args.model) if args.semantic else None
    if project and not args.all_projects:
        return recalling.found(pooled_search.search_one(project, query, args.limit, only, meaning))
    hits, warnings = pooled_search.search_all(project, query, args.limit, only, meaning)
    _warn(warnings)
    return recalling.found(hits)


def _starting_point() -> Project | None:
    """With --all-projects, a command also works outside any project."""
    from memtoad_tools.projects import registered

    project = find_project(os.getcwd())
    if not registered():
        advice = "No projects are registered. Add one with `memtoad projects add FOLDER`."
        if project is None:
            raise MemtoadError("no_diary", f"There is no diary in {os.getcwd()}. {advice}")
        _warn([advice])
    return project


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"memtoad: warning: {warning}", file=sys.stderr)
