"""The files that a range renames, and whether it moves the whole project."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.gate.check.history import Range
from memtoad.project import CONFIG, DIARY_FILES, Project


class MovedFiles(NamedTuple):
    """Where the project was at a range's base, and what moved within it."""

    former_prefix: str
    renames: dict[str, str]  # old to new, each named from the project's root of its time


def moved_files(project: Project, span: Range) -> MovedFiles:
    """Ask git about the whole repository, since the project's own folder may be new."""
    options = ("-r", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status")
    fields = project.git.paths("diff-tree", *options, span.base, span.end, "--", ":/")
    everywhere = dict(zip(fields[1::3], fields[2::3]))  # a score comes before each pair
    former_prefix = _former_prefix(project, everywhere)
    renames = {}
    for old, new in everywhere.items():
        if old.startswith(former_prefix) and new.startswith(project.prefix):
            renames[old.removeprefix(former_prefix)] = new.removeprefix(project.prefix)
    return MovedFiles(former_prefix, renames)


def _former_prefix(project: Project, renames: dict[str, str]) -> str:
    old_paths = {new: old for old, new in renames.items()}
    for name in (*DIARY_FILES, CONFIG):
        old = old_paths.get(project.prefix + name, "")
        if f"/{old}".endswith(f"/{name}"):
            return old.removesuffix(name)
    return project.prefix
