"""The user's files in which Memtoad has a part, and edits that are planned, then written together.

A ledger in the clone holds a digest of each file as Memtoad wrote it, and the original wherever
taking our part out would not give that back.
"""

from __future__ import annotations

import hashlib
import os
import re
from typing import Any, NamedTuple

from memtoad import files, symlinks
from memtoad.hosts import table
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS, is_our_command
from memtoad.install import (
    Changes,
    agent_settings,
    agents,
    block,
    builds,
    git_rules,
    peek,
    skills,
    verb_for,
)
from memtoad.install.clone import CloneEdits
from memtoad.project import CONFIG, DiaryFiles, Project
from memtoad.text import marked_sections

RULE_FILE = ".claude/rules/memtoad.md"
ANNOTATIONS = "REUSE.toml"
MIT_TEXT = "LICENSES/MIT.txt"
LICENCE_FILES = (ANNOTATIONS, MIT_TEXT)
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", RULE_FILE)
_IN_THE_ROOT = (
    *_INSTRUCTIONS,
    "AGENTS.md",
    ".gitignore",
    ".gitattributes",
    builds.NPM_IGNORE,
    builds.MANIFEST,
    *LICENCE_FILES,
    agent_settings.MCP_FILE,
    SHARED_SETTINGS,
    LOCAL_SETTINGS,
)

_SESSION_LINK = re.compile(r"\]\(((?:\.\./)*)[\w./-]+/session_context\.md\)")
_SIGNS = (agent_settings.FIRST_ALLOW_RULE, '"memtoad"', marked_sections.END)

_LEDGER = "originals.json"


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
    names = [*_IN_THE_ROOT, *agents.files_of(table.every()), *skills.present_copies(project)]
    names += [name for name in nested if not _is_of_another_project(project, name)]
    return list(dict.fromkeys(names + edited_before))


def _has_diary(project: Project, folder: str) -> bool:
    return any(os.path.exists(project.path(name)) for name in DiaryFiles.within(folder))


def _is_of_another_project(project: Project, name: str) -> bool:
    folder = os.path.dirname(name.removesuffix(RULE_FILE))
    return os.path.exists(project.path(f"{folder}/{CONFIG}"))


def has_users_text(project: Project, name: str) -> bool:
    """Say whether an instruction file holds more than the block."""
    text = peek(project, name)
    if block.END in text:
        text = block.without_block(text, name)
    return bool(text.strip())


def holds_ours(project: Project, name: str) -> bool:
    """Say whether a file has something of this installation in it."""
    text = peek(project, name)
    if _is_ours_alone(name, text):
        return True
    if not name.endswith(".md"):
        return is_our_command(text) or any(sign in text for sign in _SIGNS)
    # A block that links to another diary belongs to another project.
    ups = _SESSION_LINK.findall(text)
    if (ups and "../" * name.count("/") not in ups) or block.END not in text:
        return False
    return block.find_block(text, name) is not None


def without_ours(project: Project, name: str, text: str) -> str | None:
    """Return a file without Memtoad's part, or None when nothing else is in it."""
    if _is_ours_alone(name, text):
        return None
    rest = text
    if name.endswith(".md"):
        rest = block.without_block(block.without_rules_section(text), name)
    elif name.endswith(agent_settings.MCP_FILE):
        if '"memtoad"' in text:  # otherwise it need not even be valid JSON
            rest = agent_settings.without_server(text, name)
    elif name.endswith(".json"):
        if agent_settings.FIRST_ALLOW_RULE in text:
            rest = agent_settings.with_allow_rules(rest, [], name)
        if is_our_command(text):
            rest = agent_settings.with_hooks(rest, {}, name)
    else:
        rest = git_rules.without_rules(text, project.config.answers_file)
    if rest != text and rest.strip() in ("", "{}"):
        return None
    return rest


def _is_ours_alone(name: str, text: str) -> bool:
    if name == MIT_TEXT:
        return text.count("Copyright") == 1 and "The Memtoad authors" in text
    return skills.is_copy(name, text) or agent_settings.is_whole_hook_file(name, text)


class Edits:
    """Pending edits, which read like the files themselves. None stands for no file."""

    def __init__(self, project: Project) -> None:
        self._project = project
        stored = files.read_state(project.clone_path(_LEDGER))
        self._ledger = {name: record for name, record in stored.items() if isinstance(record, dict)}
        self._before: dict[str, str | None] = {}
        self._after: dict[str, str | None] = {}
        self._name_by_real_path: dict[str, str] = {}

    def edited_before(self) -> list[str]:
        """Return the files that Memtoad has written in this clone."""
        # The first release listed the clone's exclude file, which `exclude` looks after.
        return [name for name in self._ledger if not name.endswith("info/exclude")]

    def left_lines_in(self, name: str) -> bool:
        """Say whether Memtoad put its part into a file in this clone, and never took it out."""
        return name in self._ledger and not self._ledger[name].get("taken_out")

    def was_edited_since(self, name: str) -> bool:
        """Say whether a file that Memtoad wrote in this clone has other changes."""
        return name in self._ledger and not self._is_as_written(name, self._before.get(name) or "")

    def is_planned(self, name: str) -> bool:
        """Say whether this file, under any of its names, has been dealt with."""
        return self._name_by_real_path.get(self._real_path(name)) in self._after

    def planned(self) -> list[str]:
        """Return the files that have been dealt with and stay, changed or not."""
        return [name for name, text in self._after.items() if text is not None]

    def is_link(self, name: str) -> bool:
        """Say whether a name is a link, even one that git checked out as text."""
        path = self._project.path(name)
        return os.path.islink(path) or self._path(name) != path

    def read(self, name: str) -> str:
        """Return a file as the edits so far leave it. A missing one is empty."""
        return self._current(name) or ""

    def put(self, name: str, text: str | None) -> None:
        """Plan a file's new text."""
        self._current(name)  # to remember what it replaces
        self._after[self._first_name(name)] = text

    def restore(self, name: str, *, keep_file: bool = False) -> None:
        """Take Memtoad's part out of a file."""
        text = self._current(name)
        if text is None:
            return
        name = self._first_name(name)
        original = self._original(name, text)
        if original is None and (keep_file or self.is_link(name)):
            original = "{}\n" if name.endswith(".json") else ""
        self.put(name, original)

    def changes(self) -> Changes:
        """Say what happens to each file that differs."""
        changes = {}
        for name, after in self._after.items():
            if after != self._before[name]:
                changes[name] = verb_for(self._before[name], after)
        return changes

    def require_writable(self) -> None:
        """Refuse now what could not be written."""
        for name in self.changes():
            files.require_writable(self._path(name))

    def write(self) -> None:
        """Write every edit, or none."""
        names = list(self.changes())
        if not names:
            return
        first_install = not any(block.END in (text or "") for text in self._before.values())
        for name in names:
            if name not in self._project.diary:  # the diary is never taken out again
                self._ledger[name] = self._record(name, first_install)
        files.write_all({self._path(name): self._after[name] for name in names}, writer="install")
        files.write_state(self._project.clone_path(_LEDGER), self._ledger)
        for name in names:
            is_in_our_folder = name.startswith(".") or name.endswith(("/.npmignore", RULE_FILE))
            # An empty `.codex` would pass for a sign that the project uses that host, and
            # the folder that a diary has left for one of its packages.
            if self._after[name] is None and is_in_our_folder:
                folder = os.path.dirname(self._project.path(name))
                files.remove_empty_folders(folder, self._project.root)

    def _record(self, name: str, first_install: bool) -> dict[str, Any]:
        original = self._before[name]
        # On a first install even an older Memtoad's lines are part of the original.
        if original is not None and not first_install:
            original = self._original(name, original)
        after = self._after[name]
        record: dict[str, Any] = {"written": _digest(after or "")}
        if after is None or without_ours(self._project, name, after) == after:
            record["taken_out"] = True
        if after is not None and without_ours(self._project, name, after) != original:
            record["original"] = original
        return record

    def _original(self, name: str, text: str) -> str | None:
        if self._is_as_written(name, text) and "original" in self._ledger[name]:
            original = self._ledger[name]["original"]
            if original is None or isinstance(original, str):
                return original
        return without_ours(self._project, name, text)

    def _is_as_written(self, name: str, text: str) -> bool:
        return self._ledger.get(name, {}).get("written") == _digest(text)

    def _current(self, name: str) -> str | None:
        name = self._first_name(name)
        if name not in self._before:
            symlinks.require_followable(self._project, self._path(name))
            self._before[name] = files.read_text(self._path(name))
        return self._after.get(name, self._before[name])

    def _first_name(self, name: str) -> str:
        """Two names for one file, such as a CLAUDE.md linked to AGENTS.md, share their edits."""
        return self._name_by_real_path.setdefault(self._real_path(name), name)

    def _path(self, name: str) -> str:
        if name in self._project.ignored_diary_files:
            return self._project.diary_path(name)
        return symlinks.through_text_links(self._project, self._project.path(name))

    def _real_path(self, name: str) -> str:
        return os.path.realpath(self._path(name))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class InstallPlan(NamedTuple):
    """The edits that bring a project in line, and what the user should know about them."""

    project: Project
    edits: Edits
    notices: list[str]
    off_limits: list[str]  # in private mode, the files that git tracks
    clone: CloneEdits = CloneEdits()

    def changes(self) -> Changes:
        """Say what happens to each file and setting."""
        return self.edits.changes() | self.clone.changes(self.project)

    @property
    def is_private(self) -> bool:
        """Whether git is to track none of Memtoad's files."""
        return self.project.config.gitignore_mode == "private"

    def may_edit(self, name: str) -> bool:
        """Say whether a file may get Memtoad's part. If not, a notice says why."""
        if name in self.off_limits:
            self.notices.append(f"{name} is tracked, so private mode leaves it alone.")
            return False
        return self.can_see(name)

    def can_see(self, name: str) -> bool:
        """Say whether a file is free of a sandbox's mask. If not, a notice says so."""
        if files.is_masked(self.project.path(name)):
            self.notices.append(f"A sandbox hides {name}. Run `doctor --fix` outside it.")
            return False
        return True
