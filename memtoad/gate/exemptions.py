"""The commits that the rule does not apply to."""

from __future__ import annotations

import os
import re

from memtoad.git import Git
from memtoad.project import Project

SKIP_VARIABLE = "MEMTOAD_SKIP"
SKIP_PHRASE = "[skip diary]"
_SETS_SKIP_VARIABLE = rf"""{SKIP_VARIABLE}=["']?(?!0\b)[^\s"';&|)]"""  # but not to 0 or nothing
# What git keeps in its folder while an operation waits for its commit.
_OPERATION_FILES = (
    "MERGE_HEAD",
    "SQUASH_MSG",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "rebase-merge",
    "rebase-apply",
)
# What git writes into the message of a commit that only replays other commits.
_REPLAY_PHRASES = (
    "\nThis reverts commit ",
    "\n(cherry picked from commit ",
    "Squashed commit of the",
)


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


def concludes_operation(project: Project) -> bool:
    """Say whether a merge, rebase, cherry-pick or revert is under way."""
    return any(os.path.exists(os.path.join(project.git_dir, name)) for name in _OPERATION_FILES)
