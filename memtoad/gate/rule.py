"""The rule itself, that a commit with code needs a diary update, and who is exempt from it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from memtoad.config import Config
from memtoad.gate.bracket import concludes_operation
from memtoad.git import Git
from memtoad.hosts import table
from memtoad.project import CONFIG, DiaryFiles, Project
from memtoad.text import globs

Changes = Mapping[str, str]  # from a path in the project to git's letter for it: A, M, D or T

# A message has to stay short, however large the commit is.
_NAMED_FILES = 3
_NAME_LENGTH = 80

_PROSE_SUFFIXES = (".md", ".markdown", ".rst", ".adoc")
# In capitals, as in LICENSE-MIT, or as a text file. `license.py` and `requirements.txt` are code.
_NOTICES = tuple(
    "LICENSE LICENCE UNLICENSE COPYING NOTICE AUTHORS CONTRIBUTORS README CHANGELOG CHANGES".split()
)
# The installer writes into these, and its own commit must pass.
_FILE_LISTS = (".gitignore", ".gitattributes", ".npmignore", "MANIFEST.in", "REUSE.toml")
_OUR_FOLDERS = (".claude/", ".agents/skills/", "LICENSES/")
# These say what runs, so they are code unless an answer adds or removes our server or git hook.
_CHANGED_BY_AN_ANSWER = r"\.mcp\.json|\.husky/pre-commit|\.?(lefthook|pre-commit-config)\.ya?ml"

SKIP_VARIABLE = "MEMTOAD_SKIP"
SKIP_PHRASE = "[skip diary]"
_SETS_SKIP_VARIABLE = rf"""{SKIP_VARIABLE}=["']?(?!0\b)[^\s"';&|)]"""  # but not to 0 or nothing
# What git writes into the message of a commit that only replays other commits.
_REPLAY_PHRASES = (
    "\nThis reverts commit ",
    "\n(cherry picked from commit ",
    "Squashed commit of the",
)
# These stage other commits' lines, and the reflog takes what follows for an ordinary commit.
_REPLAYING = (
    r"\b(?:cherry-pick|revert)\b[^;&|\n]{0,200} (?:-n|--no-commit)\b|\bmerge\b.{0,200}--squash"
)


class Miss(NamedTuple):
    """A commit that has `code` and no diary update."""

    project: Project
    code: list[str]

    def describe(self) -> str:
        """Finish a sentence that begins "This commit"."""
        return f"changes code ({some_of(self.code)}) with no diary update"


def judge(project: Project, changes: Changes, names: DiaryFiles | None = None) -> Miss | None:
    """Apply the rule to what a commit holds. An ignored diary file can still excuse a miss.

    `names` are the diary's in that commit, if they may be other than today's.
    """
    if any(name in changes and changes[name] != "D" for name in names or project.diary):
        return None
    code = code_in(project, changes)
    if not code:
        return None
    return Miss(project, code)


def brought_in(project: Project, whole: Changes, new: Changes) -> Changes:
    """Return what an amend answers for: its `new` changes, with the `whole` commit's diary."""
    return {name: status for name, status in whole.items() if name in new or name in project.diary}


def code_in(project: Project, changes: Changes) -> list[str]:
    """Return the changed paths that are not documentation."""
    code = [path for path in changes if not _is_documentation(path, project.config)]
    if CONFIG in changes:
        return [path for path in code if not re.fullmatch(_CHANGED_BY_AN_ANSWER, path)]
    return code


def _is_documentation(path: str, config: Config) -> bool:
    name = path.rpartition("/")[2]
    if name.lower().endswith(_PROSE_SUFFIXES) or name in _FILE_LISTS:
        return True
    if name.lower().endswith(".txt"):
        name = name.upper().removesuffix(".TXT")
    if name.startswith(_NOTICES) and re.fullmatch(r"[A-Z]+(?:[-._][A-Z\d]+)*", name):
        return True
    if path.startswith(_OUR_FOLDERS) or path == config.answers_file:
        return True
    # Like `.claude/settings.json`, these are written by an install or an update.
    if path.startswith(".") and any(path == host.hook_file for host in table.every()):
        return True
    return globs.covers(config.extra_docs, path)


def some_of(paths: list[str]) -> str:
    """Name the first few files, and count the others."""
    printable = [path if path.isprintable() else ascii(path) for path in paths[:_NAMED_FILES]]
    names = ", ".join(path[-_NAME_LENGTH:] for path in printable)
    return f"{names} and {len(paths) - _NAMED_FILES} more" if paths[_NAMED_FILES:] else names


def is_skip_variable_set(in_command: str = "") -> bool:
    """Go by the value that a command gives the variable, or else by our own environment."""
    return (in_command or os.environ.get(SKIP_VARIABLE, "")) not in ("", "0")


def sets_skip_variable(command: str) -> bool:
    """Say whether any step of a command sets the variable, without following the steps."""
    return SKIP_VARIABLE in command and bool(re.search(_SETS_SKIP_VARIABLE, command))


def has_skip_phrase(text: str) -> bool:
    """Say whether a message waives the rule."""
    return SKIP_PHRASE in text.lower()


def is_exempt_message(message: str) -> bool:
    """Say whether a message waives the rule, or shows that git only replayed changes."""
    return is_skip_variable_set() or has_skip_phrase(message) or is_replay(message)


def is_replay(message: str) -> bool:
    """Say whether a message shows that git only replayed changes."""
    return any(phrase in message for phrase in _REPLAY_PHRASES)


def is_exempt_commit(git: Git, commit: str) -> bool:
    """Say the same of a commit that exists."""
    return is_exempt_message(git.ask("log", "-1", "--no-show-signature", "--format=%B", commit))


def waives_guards(command: str, project: Project) -> bool:
    """Say whether a command's commits are not its own work, or the user let them through.

    The phrase in a message is not enough, as it speaks only of the diary.
    """
    return bool(
        is_skip_variable_set()
        or sets_skip_variable(command)
        or re.search(_REPLAYING, command)
        or concludes_operation(project)
    )
