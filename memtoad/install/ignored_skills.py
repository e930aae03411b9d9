"""Carrying a user's edits to git-ignored skills through an update.

Copier merges edits by way of git, so it resets a file that git ignores, as in private mode.
"""

from __future__ import annotations

import os

from memtoad import files
from memtoad.git import Git
from memtoad.install import copies
from memtoad.project import Project

_KEPT = "edited-skills"


def set_aside(project: Project, template: str) -> None:
    """Before an update, keep each edited skill, and the text that it was edited from."""
    installed_commit = os.environ.get("VERSION_FROM", "")  # Copier tells this to migrations
    for name in project.git.ignored(copies.skill_files(project)):
        source = name.removeprefix(".claude/")
        edited = files.read_bytes(project.path(name))
        if edited and copies.skill_checksum(edited) != project.config.checksums.get(source):
            # Without the original, as from a template outside git, every difference conflicts.
            _, original, _ = Git(template).call("show", f"{installed_commit}:./{source}")
            kept = _kept_path(project, name)
            files.write_all({f"{kept}.edited": edited, f"{kept}.original": original})


def merge_back(project: Project) -> list[str]:
    """After an update, merge the kept edits into the new skills. Returns notices."""
    notices = []
    for name in copies.skill_files(project):
        kept = _kept_path(project, name)
        edited, original = f"{kept}.edited", f"{kept}.original"
        if not os.path.exists(edited) or not os.path.exists(project.path(name)):
            continue
        labels = ("-L", "new version", "-L", "old version", "-L", "your edit")
        conflicts, _, _ = project.git.call("merge-file", *labels, name, original, edited)
        if conflicts:
            notices.append(f"Your edit to {name} clashes with the new version. Resolve it there.")
        files.write_all({edited: None, original: None})
    return notices


def _kept_path(project: Project, name: str) -> str:
    return project.clone_path(f"{_KEPT}/{name.replace('/', '%')}")
