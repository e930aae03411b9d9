"""The names of the files that may hold a part of ours."""

from __future__ import annotations

import os

from memtoad.hosts import table
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.install import agents, builds
from memtoad.install.formats import mcp_settings
from memtoad.install.own_files import portable_skills
from memtoad.project import CONFIG, DiaryFiles, Project

RULE_FILE = ".claude/rules/memtoad.md"
ANNOTATIONS = "REUSE.toml"
MIT_TEXT = "LICENSES/MIT.txt"
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", RULE_FILE)
_IN_THE_ROOT = (
    *_INSTRUCTIONS,
    "AGENTS.md",
    ".gitignore",
    ".gitattributes",
    builds.NPM_IGNORE,
    builds.MANIFEST,
    ANNOTATIONS,
    MIT_TEXT,
    mcp_settings.FILE,
    SHARED_SETTINGS,
    LOCAL_SETTINGS,
)


def shared_names(project: Project, edited_before: list[str]) -> list[str]:
    """Return every file that may hold a part of ours, those of former components included."""
    nested = []
    for folder in project.config.components:
        nested += [f"{folder}/{name}" for name in _INSTRUCTIONS]
    nested += project.git.paths("ls-files", "--", *(f"*/{name}" for name in _INSTRUCTIONS))
    # The diary's .npmignore, also in a folder that the diary has left.
    npm_files = project.git.paths("ls-files", "--", f"*/{builds.NPM_IGNORE}")
    nested += [name for name in npm_files if not _has_diary(project, os.path.dirname(name))]
    nested.append(f"{project.config.diary_dir}/{builds.NPM_IGNORE}")
    names = [*_IN_THE_ROOT, *agents.files_of(table.every()), *portable_skills.present(project)]
    names += [name for name in nested if not _is_of_another_project(project, name)]
    return list(dict.fromkeys(names + edited_before))


def _has_diary(project: Project, folder: str) -> bool:
    return any(os.path.exists(project.path(name)) for name in DiaryFiles.within(folder))


def _is_of_another_project(project: Project, name: str) -> bool:
    folder = os.path.dirname(name.removesuffix(RULE_FILE))
    return os.path.exists(project.path(f"{folder}/{CONFIG}"))
