"""Which of the agent's commits the guards apply to, before they are made and afterwards."""

from __future__ import annotations

import re

from memtoad.gate import exemptions
from memtoad.hosts.messages import Event
from memtoad.project import Project
from memtoad.session_facts import SessionFacts

# These stage other commits' lines, and the reflog takes what follows for an ordinary commit.
_REPLAYING = (
    r"\b(?:cherry-pick|revert)\b[^;&|\n]{0,200} (?:-n|--no-commit)\b|\bmerge\b.{0,200}--squash"
)


def is_waived(command: str, project: Project) -> bool:
    """Say whether a command's commits are not its own work, or the user let them through.

    The phrase in a message is not enough, as it speaks only of the diary.
    """
    return bool(
        exemptions.is_skip_variable_set()
        or exemptions.sets_skip_variable(command)
        or re.search(_REPLAYING, command)
        or exemptions.concludes_operation(project)
    )


def note_operation(event: Event, project: Project) -> None:
    """Remember that the next commit concludes an operation, of which git then keeps no trace."""
    if exemptions.concludes_operation(project):
        facts = SessionFacts(event.session, event.agent)
        facts.add_new([_concluding(project.git.commit_id("HEAD"))])


def is_replayed(event: Event, parent: str, message: str) -> bool:
    """Say whether a commit that has been made only brought in other commits' lines."""
    facts = SessionFacts(event.session, event.agent)
    return exemptions.is_replay(message) or _concluding(parent) in facts


def _concluding(parent: str) -> str:
    return f"concluding {parent}"
