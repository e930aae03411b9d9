"""`diff`.

It reads only commits, from the merge base. The markdown stays under 60,000 bytes, with at most
50 items in a section. The JSON is whole:

- `added`, `restored`, `deleted`, `reversed`, `retired`, `unpinned`: entries.
- `changed` (with each field's `changes`), `renamed` (`old_slug`), `folded` (`into`).
- `guards_added`, and `guards_weakened` (`how`).
- `exceptions`: `kind`, `commit`, `slug`, `file`, `line`, `text`.
- `runs_changed`: `file` and `what`, for the engine, launcher, config and hooks.
- `applicable`: active entries that apply to or cite a changed file.
- `notes`: what could not be compared.
"""

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.project import Project, find_project
from memtoad_tools.diff.as_json import as_json
from memtoad_tools.diff.as_markdown import as_markdown
from memtoad_tools.diff.collect import diff_range


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("range", metavar="A..B", help="such as origin/main..HEAD")


def run(args: Namespace) -> Result:
    # The checkout may lack a diary that the range has, as when the range deletes it.
    project = find_project(os.getcwd()) or Project.at(os.getcwd())
    diff = diff_range(project, args.range)
    return Result(as_json(diff), as_markdown(diff))
