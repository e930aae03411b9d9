"""Carrying the rendered files that git ignores, as in private mode, through an update.

Copier updates by way of git. So it resets such a file, or deletes it as if the user had.
"""

from __future__ import annotations

import os
import subprocess
import sys

from memtoad import files, fragments
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.install.own_files import skills
from memtoad.project import CONFIG, Project

_KEPT = "edited-skills"
# Renders only the files that are missing, and runs no installer.
_COPY_MISSING = ("copy", "--skip=*", "--skip-tasks", "--quiet", "--defaults", "--trust")


def set_edits_aside(project: Project, template: str) -> None:
    """Before an update, keep each edited skill, and the text that it was edited from."""
    installed_commit = os.environ.get("VERSION_FROM", "")  # Copier tells this to migrations
    for name in project.git.ignored(skills.installed_files(project)):
        source = name.removeprefix(".claude/")
        edited = files.read_bytes(project.path(name))
        if edited and skills.checksum(edited) != project.config.checksums.get(source):
            # Without the original, as from a template outside git, every difference conflicts.
            _, original, _ = Git(template).call("show", f"{installed_commit}:./{source}")
            kept = _kept_path(project, name)
            files.write_all({f"{kept}.edited": edited, f"{kept}.original": original})


def render_missing(project: Project, template: str, answers_file: str) -> None:
    """After an update, bring back the files that it deleted."""
    if not _lacks_ignored_files(project):
        return
    copier = [sys.executable, "-I", "-m", "copier"]
    command = [*copier, *_COPY_MISSING, "--vcs-ref=HEAD", "-a", answers_file, template, "."]
    if subprocess.run(command, cwd=project.root, check=False).returncode:
        raise MemtoadError("restore_failed", "Run `copier recopy --trust` to restore its files.")


def merge_edits_back(project: Project) -> list[str]:
    """After an update, merge the kept edits into the new skills. Returns notices."""
    notices = []
    for name in skills.installed_files(project):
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


def _lacks_ignored_files(project: Project) -> bool:
    if not os.path.exists(project.path(CONFIG)):
        return True
    names = [*skills.installed_files(project), fragments.FILE]
    missing = [name for name in names if not os.path.exists(project.path(name))]
    return bool(missing and project.git.ignored(missing))


def _kept_path(project: Project, name: str) -> str:
    return project.clone_path(f"{_KEPT}/{name.replace('/', '%')}")
