"""The options that `list` and `search` share."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memtoad.recall.search import Filter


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
