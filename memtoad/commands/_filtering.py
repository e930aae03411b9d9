"""The options that `list` and `search` share."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.project import Project
from memtoad.recall.search import Filter


def filter_options(parser: ArgumentParser) -> None:
    """Add the options that `filter_of` reads."""
    parser.add_argument("--kind", choices=("decision", "lesson"), help="only this kind")
    parser.add_argument("--tag", help="only entries with this tag")
    parser.add_argument("--path", help="only entries that apply to or cite this file or folder")


def filter_of(args: Namespace, project: Project) -> Filter:
    """Return the filter that was asked for."""
    return Filter(args.kind, args.tag, _paths_meant(args.path or "", project))


def _paths_meant(given: str, project: Project) -> list[str]:
    """Return the file or the folder that `--path` names, or both when it could be either."""
    if not given:
        return []
    place = _located(given, project)
    name = project.relative(place)
    if name == "":  # the whole project
        return []
    if name is None:  # outside this project, though it may be inside another that is searched
        name = given.rstrip("/")
    if given.endswith(("/", os.sep)) or os.path.isdir(place):
        return [f"{name}/"]
    if os.path.exists(place):
        return [name]
    return [name, f"{name}/"]


def _located(given: str, project: Project) -> str:
    """A path starts at the current folder, or failing that at the project's root."""
    first_name = given.partition("/")[0]
    if not os.path.exists(given) and os.path.exists(project.path(first_name)):
        return project.path(given)
    return os.path.abspath(given)
