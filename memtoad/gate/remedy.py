"""How to give a commit its diary update, in the words of every message that asks for one."""

from __future__ import annotations

import os
import shlex
import time

from memtoad import interpreter
from memtoad.gate.ignored_diary import ignored_files
from memtoad.gate.rule import SKIP_PHRASE
from memtoad.project import ENGINE, Project, find_project
from memtoad.recall.advertised import command_for, full_command


def before_retry(project: Project, folder: str) -> str:
    """Tell an agent whose shell is in `folder` how to get a denied command through."""
    advice = (
        "Run the whole command again with this in front, and the reason for the work as WHY:\n"
        f"{_note_command(project, folder)} &&"
    )
    is_ignored = bool(ignored_files(project, [project.diary.session]))
    if not is_ignored:
        # `git commit PATH` leaves out whatever else is staged. `:/` works from any folder.
        path = shlex.quote(f":/{project.prefix}{project.diary.session}")
        advice += f"\nIf `git commit` is given paths, add {path} to them."
    if _has_committer(project):
        advice += (
            "\nIf there is a decision, a lesson or a new state, run the committer skill instead."
        )
    return f"{advice}\n{_without_commands(project, is_ignored)}"


def _without_commands(project: Project, is_ignored: bool) -> str:
    """Leave a way out for an agent that may only edit files and run git, or only run git."""
    path = project.diary_path(project.diary.session)
    line = f"- **{time.strftime('%Y-%m-%d')}**: WHY"
    advice = f"If you may not run that, add `{line}` under `## Most Recent Sessions` in {path}"
    if not os.path.exists(path):
        advice += ", which you have to create"
    if not is_ignored:
        advice += ", and stage that file"
    return f"{advice}. If that is refused too, put {SKIP_PHRASE} in the message and tell the user."


def ways_to_update(project: Project, folder: str | None = None) -> str:
    """Finish a sentence that begins "Run". Without a `folder`, the command works from any."""
    command = f"`{_note_command(project, folder)}`"
    if _has_committer(project):
        return f"the committer skill or {command}"
    return command


def _note_command(project: Project, folder: str | None) -> str:
    # In a git hook, whoever commits has typed no such words, and may be in another folder.
    is_typed = interpreter.typed and "GIT_INDEX_FILE" not in os.environ
    is_at_root = folder is not None and os.path.realpath(folder) == project.root
    if is_typed or (is_at_root and os.path.isfile(project.path(f"{ENGINE}/__main__.py"))):
        engine = project.command  # the same in every clone, so that an allow rule can name it
    elif folder is not None and _lies_in(project, folder):
        engine = command_for(project)  # the session's short command has an allow rule too
    else:
        engine = full_command(project)
    return f'{engine} note --stage "WHY"'


def _lies_in(project: Project, folder: str) -> bool:
    found = find_project(folder)
    return found is not None and found.root == project.root


def _has_committer(project: Project) -> bool:
    """Say whether /committer is ours, and not a skill of that name that the project kept."""
    return "committer" not in project.config.kept_skills
