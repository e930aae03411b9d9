"""Comparing the chosen mode with what git really tracks and ignores."""

from __future__ import annotations

import os
import shlex

from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install.own_files import engine_copy, skills
from memtoad.project import ENGINE, Project

_PERSONAL_FILES = ("CLAUDE.md", "CLAUDE.local.md", "settings.local.json")


def tracked(project: Project, names: list[str]) -> list[str]:
    """Return the files that git tracks at or below `names`."""
    if not names:  # git would list every file
        return []
    return project.git.paths("ls-files", "--", *(f":(literal){name}" for name in names))


def mismatches(project: Project) -> list[str]:
    """Say what contradicts the mode, and how to change it. Memtoad never untracks a file itself."""
    return _wrongly_tracked(project) + _wrongly_ignored(project)


def _wrongly_tracked(project: Project) -> list[str]:
    mode = project.config.gitignore_mode
    unwanted = list(project.ignored_diary_files)
    if mode == "private":
        unwanted += [ENGINE, project.config.answers_file]
        unwanted += skills.installed_files(project) + engine_copy.code_files(project)
    names = [ENGINE if name.startswith(ENGINE) else name for name in tracked(project, unwanted)]
    if not names:
        return []
    return [
        f"Git still tracks files that {mode} mode ignores. To stop that, run "
        f"`git rm -r --cached {shlex.join(dict.fromkeys(names))}` and commit. Your copies stay, "
        "but teammates lose theirs on the next pull, and history keeps the old text."
    ]


def _wrongly_ignored(project: Project) -> list[str]:
    mode = project.config.gitignore_mode
    wanted = [name for name in project.diary if name not in project.ignored_diary_files]
    messages = []
    for name in project.git.ignored(wanted):
        rule, _, _ = project.git.ask("check-ignore", "-v", name).partition("\t")
        messages.append(
            f"{name} should be committed in {mode} mode, but the rule {rule} "
            "ignores it. Remove that rule, or choose another mode."
        )
    return messages


def ignored_writing(project: Project) -> list[str]:
    """Return the ignored files that hold someone's own words, to see later if that changed."""
    ignored = project.git.paths("ls-files", "-oi", "--exclude-standard", "--directory")
    personal = [name for name in ignored if name.endswith(_PERSONAL_FILES)]
    names = dict.fromkeys([*project.diary, LOCAL_SETTINGS, *personal])
    return _ignored(project, _existing(project, list(names)))


def exposed(project: Project, were_ignored: list[str]) -> list[str]:
    """Return those of `ignored_writing` that could now be committed."""
    existing = _existing(project, were_ignored)
    still_ignored = _ignored(project, existing)
    return [name for name in existing if name not in still_ignored]


def _existing(project: Project, names: list[str]) -> list[str]:
    return [name for name in names if os.path.exists(project.path(name))]


def _ignored(project: Project, names: list[str]) -> list[str]:
    if not names or not project.git_dir:
        return []
    return project.git.ignored(names)
