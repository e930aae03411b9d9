"""The commits that the rule does not apply to."""

from __future__ import annotations

import os
from collections.abc import Mapping

from memtoad.git import Git
from memtoad.project import Project

SKIP_VARIABLE = "MEMTOAD_SKIP"
SKIP_PHRASE = "[skip diary]"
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


def is_skipped(variables: Mapping[str, str], message: str) -> bool:
    """Say whether the user waived the rule, in the command or in our own environment."""
    value = variables.get(SKIP_VARIABLE) or os.environ.get(SKIP_VARIABLE, "")
    return value not in ("", "0") or SKIP_PHRASE in message.lower()


def is_exempt_message(message: str) -> bool:
    """Say whether a message waives the rule, or shows that git only replayed changes."""
    return is_skipped({}, message) or is_replay(message)


def is_replay(message: str) -> bool:
    """Say whether a message shows that git only replayed changes."""
    return any(phrase in message for phrase in _REPLAY_PHRASES)


def is_exempt_commit(git: Git, commit: str) -> bool:
    """Say the same of a commit that exists."""
    return is_exempt_message(git.ask("log", "-1", "--no-show-signature", "--format=%B", commit))


def concludes_operation(project: Project) -> bool:
    """Say whether a merge, rebase, cherry-pick or revert is under way."""
    return any(os.path.exists(os.path.join(project.git_dir, name)) for name in _OPERATION_FILES)
