"""Finding copies of an ignored diary file that lie elsewhere than the shared one."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import contextlib
import os
from typing import NamedTuple

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project


class Stray(NamedTuple):
    """A copy, and the work tree whose text it holds."""

    owner: Project
    name: str
    path: str
    record: str  # the stem of the files that say what was last carried from it

    def has_changed(self) -> bool:
        """Say whether there may be something to carry."""
        # What lies behind a link outlives the work tree, and may be the shared file itself.
        if not os.path.isfile(self.path) or os.path.realpath(self.path) != self.path:
            return False
        if files.read_text(f"{self.record}.stamp") == files.stamp(self.path):
            return False
        return self.owner.diary_path(self.name) != self.path


def own_copy(project: Project, name: str) -> Stray:
    """Return a work tree's own copy of a file, which need not exist."""
    record = project.clone_path(f"carried/{os.path.basename(name)}")
    return Stray(project, name, project.path(name), record)


def changed_strays(project: Project) -> list[Stray]:
    """Return the copies in the whole clone that are new, or were edited since they were carried."""
    if not project.git_dir:
        return []
    strays = []
    for tree in project.linked_projects():
        with contextlib.suppress(MemtoadError):  # one damaged config must not hold up the rest
            strays += [own_copy(tree, name) for name in tree.ignored_diary_files]
    for name in project.ignored_diary_files:
        path = project.spare_path(name)
        if os.path.exists(path) and not project.tracks(name):
            strays.append(Stray(project, name, path, f"{path}.carried"))
    return [stray for stray in strays if stray.has_changed()]
