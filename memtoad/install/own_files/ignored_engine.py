"""A project that ignores `.claude/`: a teammate's clone has the block, and no engine."""

from __future__ import annotations

import glob
import os
import shlex

from memtoad import files, fragments
from memtoad.config import Config
from memtoad.install.block import markers
from memtoad.install.peek import peek
from memtoad.project import CONFIG, ENGINE, Project


def is_ignored(project: Project) -> bool:
    """Say whether git leaves out what teammates are meant to get."""
    if project.config.gitignore_mode == "private" or not project.git.ignored([CONFIG]):
        return False
    # During a switch from private mode, the rule is our own and about to go.
    return f":/{ENGINE}/\t" not in project.git.ask("check-ignore", "-v", CONFIG)


def committed_answers(project: Project) -> str:
    """Return the name of the answers file that a clone without `.claude/` still has, if any."""
    for path in sorted(glob.glob(f"{glob.escape(project.root)}/.copier-answers*.yml")):
        name = os.path.basename(path)
        if "installed_skills:" in peek(project, name):
            return name
    return ""


def restore_command(answers_file: str) -> str:
    """Return the command that renders the recorded version with the recorded answers."""
    command = "uvx copier recopy --trust --force --vcs-ref=:current:"
    if answers_file != Config().answers_file:
        command += f" -a {shlex.quote(answers_file)}"
    return command


def notice(project: Project) -> str:
    """Warn whoever installs."""
    return (
        "Your ignore rules cover .claude/, so teammates will not get the skills and hooks from "
        f"git. The block tells each to run `{restore_command(project.config.answers_file)}`."
    )


def tell_teammates(project: Project) -> None:
    """Keep the command in the block for as long as it is needed."""
    line = (
        "Git ignores `.claude/` here. In a clone without `.claude/memtoad/`, set Memtoad up with "
        f"`{restore_command(project.config.answers_file)}`."
    )
    path = project.path(fragments.FILE)
    fragment = files.read_text(path) or ""
    wanted = fragment.replace(f"{line}\n\n", "")
    if is_ignored(project):  # then so is the fragment, and an update cannot conflict on it
        wanted = wanted.replace(markers.LINT_AGAIN, f"{line}\n\n{markers.LINT_AGAIN}")
    if wanted != fragment:
        files.write_all({path: wanted}, writer="install")
