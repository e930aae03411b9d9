"""The work that no commit holds yet, and putting the diary into the next commit."""

from __future__ import annotations

import os
import shlex

from memtoad import files
from memtoad.gate.ignored_diary import ignored_files
from memtoad.gate.rule import Changes
from memtoad.project import Project


def stageable_files(project: Project) -> list[str]:
    """Return the diary files that a commit can hold."""
    if not project.git_dir:
        return []
    present = [name for name in project.diary if os.path.exists(project.path(name))]
    ignored = ignored_files(project, present)
    return [name for name in present if name not in ignored]


def stage(project: Project, names: list[str]) -> list[str]:
    """Stage files, and return those of them that the next commit changes."""
    if not names:
        return []
    project.git.run("add", "--", *names)
    return list(project.git.changes("diff", "--cached", "--", *names))


def staged_otherwise(project: Project) -> list[str]:
    """Return the diary files whose staged change is not what they hold on disk."""
    names = stageable_files(project)
    if not names:
        return []
    unstaged = project.git.changes("diff", "--", *names)
    staged = project.git.changes("diff", "--cached", "--", *names)
    return [name for name in staged if name in unstaged]


def add_command(project: Project, names: list[str]) -> str:
    """Return the command that stages files from the current folder."""
    paths = [os.path.relpath(project.path(name)).replace(os.sep, "/") for name in names]
    return shlex.join(["git", "add", "--", *paths])


def uncommitted_changes(project: Project) -> Changes:
    """Map the changed and the untracked files to A, M or D."""
    changes = {}
    _, lines = project.git.status(project.prefix)
    for letters, path in lines:
        if files.is_masked(project.path(path)):
            continue
        if "D" in letters:
            changes[path] = "D"
        elif letters.startswith(("A", "?")):
            changes[path] = "A"
        else:
            changes[path] = "M"
    return changes
