"""The work that no commit holds yet."""

from __future__ import annotations

from memtoad import files
from memtoad.gate.rule import Changes
from memtoad.project import Project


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
