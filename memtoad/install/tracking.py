"""Comparing the chosen mode with what git really tracks and ignores."""

from __future__ import annotations

import os
import shlex

from memtoad.install.copies import installed_files
from memtoad.install.registration import LOCAL_SETTINGS
from memtoad.project import CONFIG, DIARY_FILES, ENGINE, SESSION, Project


def mismatches(project: Project) -> list[str]:
    """Say what contradicts the mode, and how to change it. Memtoad never untracks a file itself."""
    config, git = project.config, project.git
    hidden = {"shared": (), "hybrid": (SESSION,), "private": DIARY_FILES}[config.gitignore_mode]
    own = [ENGINE, config.answers_file, *installed_files(project)]
    wanted_out = [*hidden, *(own if config.gitignore_mode == "private" else ())]
    literal = [f":(literal){name}" for name in wanted_out]
    tracked = git.paths("ls-files", "--", *literal) if literal else []
    found = []
    if tracked:
        names = dict.fromkeys(ENGINE if name.startswith(ENGINE) else name for name in tracked)
        found.append(
            f"Git still tracks files that {config.gitignore_mode} mode ignores. To stop that, run "
            f"`git rm -r --cached {shlex.join(names)}` and commit. Your copies stay, but teammates "
            "lose theirs on the next pull, and history keeps the old text."
        )
    for name in git.ignored([name for name in DIARY_FILES if name not in hidden]):
        source = git.ask("check-ignore", "-v", name).partition("\t")[0]
        found.append(
            f"{name} should be committed in {config.gitignore_mode} mode, but the rule {source} "
            "ignores it. Remove that rule, or choose another mode."
        )
    return found


def unshared_notice(project: Project) -> list[str]:
    """Warn when the project's own rules keep Memtoad from reaching teammates."""
    if project.config.gitignore_mode == "private" or not project.git.ignored([CONFIG]):
        return []
    return [
        "Your ignore rules cover .claude/. Everything works for you, but teammates will not get "
        "the skills and hooks, and an update resets your edits to them."
    ]


def ignored_notes(project: Project) -> list[str]:
    """Return the ignored files that hold someone's own words, to see later if that changed."""
    listed = project.git.paths("ls-files", "-oi", "--exclude-standard", "--directory")
    personal = ("CLAUDE.md", "CLAUDE.local.md", "settings.local.json")
    names = [*DIARY_FILES, LOCAL_SETTINGS, *(name for name in listed if name.endswith(personal))]
    return _ignored(project, list(dict.fromkeys(names)))


def _ignored(project: Project, names: list[str]) -> list[str]:
    """Return those of `names` that exist and are ignored."""
    present = [name for name in names if os.path.exists(project.path(name))]
    return project.git.ignored(present) if present and project.git_dir else []


def exposed(project: Project, were_ignored: list[str]) -> list[str]:
    """Return those of `ignored_notes` that could now be committed."""
    hidden = _ignored(project, were_ignored)
    return [n for n in were_ignored if n not in hidden and os.path.exists(project.path(n))]
