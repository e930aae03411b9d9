"""The memory that a project already keeps by hand, and the command that imports it.

The search goes by names, and opens no file.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from memtoad import __version__, build
from memtoad.hosts import plugins
from memtoad.install import recorded_source
from memtoad.install.shared_files import RULE_FILE
from memtoad.project import Project

_LOG_FOLDERS = ("", "docs", "doc", "tasks", ".claude")
_LOG_NAME = re.compile(
    r"(?:(?:architectur(?:e|al)|design|tech(?:nical)?|key|project)[-_ ]?)?"
    r"(?:decisions|decision[-_ ]?log|lessons(?:[-_ ]?learn(?:ed|t))?|learnings|gotchas|pitfalls"
    r"|mistakes)\.md|\.clinerules",
    re.I,
)
_MEMORY_FOLDERS = (
    ".jules",
    ".learnings",
    ".serena/memories",
    ".totem/lessons",
    "memory-bank",
    "memory_bank",
    "cline_docs",
    "docs/learned",
    "docs/learnings",
    "docs/solutions",
    ".claude/rules",
    ".clinerules",
    ".cursor/rules",
    ".github/instructions",
    ".kiro/steering",
    ".roo/rules",
    ".windsurf/rules",
)
_ADR_PARENTS = ("", "docs", "doc", "docs/architecture", "doc/architecture")
_ADR_NAMES = ("adr", "adrs", "decisions", "architecture-decisions")
_SECONDS_TO_ANSWER = 10


class HandKept(NamedTuple):
    """Paths from the project's root. ADRs have a reader of their own, which knows their status."""

    markdown: list[str]
    adrs: list[str]

    @property
    def paths(self) -> list[str]:
        """All of them."""
        return self.markdown + self.adrs

    def offer(self, command: str) -> str:
        """Name what was found, and how to import it. `command` is what `importer` returns."""
        commands = [f"`{command} adr {shlex.quote(folder)}`" for folder in self.adrs]
        if self.markdown:
            commands.insert(0, f"`{command} markdown {shlex.join(self.markdown)}`")
        text = (
            f"Found memory kept by hand: {', '.join(self.paths)}. The bootstrap skill brings it "
            f"over with the agent's judgement. Without an agent, run {' and '.join(commands)}."
        )
        if command.startswith("uvx") and not shutil.which("uvx"):
            text += " `pipx install uv` gets you `uvx`."
        return text


def find(root: str) -> list[str]:
    """Return the logs and then the folders for `import markdown`, as paths from the root."""
    logs = []
    for place in _LOG_FOLDERS:
        for folder in _spellings(root, place):
            for name in _names_in(os.path.join(root, folder)):
                if _LOG_NAME.fullmatch(name) and _has_text(os.path.join(root, folder, name)):
                    logs.append(folder + name)
    return logs + _filled_folders(root, _MEMORY_FOLDERS)


def survey(project: Project) -> HandKept:
    """Return all that there is to import. The diary may itself lie in one of the usual places."""
    ours = {*project.diary, f"{project.diary.folder}/"}
    adr_places = [f"{parent}/{name}" for parent in _ADR_PARENTS for name in _ADR_NAMES]
    return HandKept(
        markdown=[path for path in find(project.root) if path not in ours],
        adrs=[path for path in _filled_folders(project.root, adr_places) if path not in ours],
    )


def importer(project: Project) -> str:
    """Return the words that start `import`, which needs libraries that the engine lacks."""
    if _is_installed():
        return "memtoad import"
    # Never the bare name, which would fetch whatever a stranger publishes under it.
    return f"uvx --from {shlex.quote(_source(project))} memtoad import"


def _is_installed() -> bool:
    """Say whether `memtoad` is on PATH, in this version. Another may not take the same options."""
    path = shutil.which("memtoad")
    if not path:
        return False
    try:
        done = subprocess.run(
            [path, "--version"],
            input=b"",
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.stdout.split() == [b"memtoad", __version__.encode()]


def _source(project: Project) -> str:
    """Return where this project's engine came from, as uv spells it."""
    if project.config.delivery == "plugin" or not project.config.installed:
        plugin = plugins.own_plugin()
        if plugin and recorded_source.is_package(plugin.folder):
            return plugin.folder
    if requirement := recorded_source.for_uv(project.installation):
        return requirement
    checkout = os.path.dirname(build.FOLDER)
    return checkout if recorded_source.is_package(checkout) else "PATH_OF_A_MEMTOAD_CLONE"


def _filled_folders(root: str, places: Iterable[str]) -> list[str]:
    folders = [folder for place in places for folder in _spellings(root, place)]
    return [folder for folder in folders if _holds_markdown(root, folder)]


def _spellings(root: str, place: str) -> list[str]:
    """Return the paths that spell `place` in any letter case. `.jules/` and `.Jules/` coexist."""
    folders = [""]
    for part in filter(None, place.split("/")):
        deeper = []
        for folder in folders:
            names = _names_in(os.path.join(root, folder))
            deeper += [f"{folder}{name}/" for name in names if name.lower() == part]
        folders = deeper
    return folders


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:  # this only feeds a hint, which is no reason to stop an install
        return []


def _has_text(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _holds_markdown(root: str, folder: str) -> bool:
    ours = Path(root, RULE_FILE)
    for parent, _, names in os.walk(os.path.join(root, folder)):
        for name in names:
            path = os.path.join(parent, name)
            if name.lower().endswith((".md", ".mdc")) and _has_text(path) and Path(path) != ours:
                return True
    return False
