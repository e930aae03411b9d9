"""A project whose own rules ignore `.claude/`, so that teammates get no engine from git."""

from __future__ import annotations

from memtoad import files, fragments
from memtoad.install import block
from memtoad.install.engine_copy import restore_command
from memtoad.project import CONFIG, ENGINE, Project


def is_ignored(project: Project) -> bool:
    """Say whether git leaves out what teammates are meant to get."""
    if project.config.gitignore_mode == "private" or not project.git.ignored([CONFIG]):
        return False
    # During a switch from private mode, the rule is our own and about to go.
    return f":/{ENGINE}/\t" not in project.git.ask("check-ignore", "-v", CONFIG)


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
        wanted = wanted.replace(block.LINT_AGAIN, f"{line}\n\n{block.LINT_AGAIN}")
    if wanted != fragment:
        files.write_all({path: wanted}, writer="install")
