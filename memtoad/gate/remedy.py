"""How to give a commit its diary update, in the words of every message that asks for one."""

from __future__ import annotations

import os
import shlex

from memtoad.gate.unseen import unseen_files
from memtoad.project import ENGINE, Project
from memtoad.recall.advertised import full_command


def before_retry(project: Project, folder: str) -> str:
    """Tell an agent whose shell is in `folder` how to get a denied command through."""
    advice = (
        "Run the whole command again with this in front, and the reason for the work as WHY:\n"
        f"{_note_command(project, folder)} &&"
    )
    if not unseen_files(project, [project.diary.session]):
        # `git commit PATH` leaves out whatever else is staged. `:/` works from any folder.
        path = shlex.quote(f":/{project.prefix}{project.diary.session}")
        advice += f"\nIf `git commit` is given paths, add {path} to them."
    if _has_committer(project):
        advice += (
            "\nIf there is a decision, a lesson or a new state, run the committer skill instead."
        )
    return advice


def ways_to_update(project: Project, folder: str | None = None) -> str:
    """Finish a sentence that begins "Run". Without a `folder`, the command works from any."""
    command = f"`{_note_command(project, folder)}`"
    if _has_committer(project):
        return f"the committer skill or {command}"
    return command


def _note_command(project: Project, folder: str | None) -> str:
    is_at_root = folder is not None and os.path.realpath(folder) == project.root
    if is_at_root and os.path.isfile(project.path(f"{ENGINE}/__main__.py")):
        engine = project.command  # the same in every clone, so that an allow rule can name it
    else:
        engine = full_command(project)
    return f'{engine} note --stage "WHY"'


def _has_committer(project: Project) -> bool:
    """Say whether /committer is ours, and not a skill of that name that the project kept."""
    return "committer" not in project.config.kept_skills
