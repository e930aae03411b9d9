"""Which of the agent's commits the guards apply to, before they are made and afterwards."""

from __future__ import annotations

import re

from memtoad.counts import count_entries
from memtoad.gate import exemptions
from memtoad.guards import commits, patches, wording
from memtoad.guards.lines import violations
from memtoad.guards.timed_search import Budget
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.recall.shown import Shown

# These stage other commits' lines, and the reflog takes what follows for an ordinary commit.
_REPLAYING = (
    r"\b(?:cherry-pick|revert)\b[^;&|\n]{0,200} (?:-n|--no-commit)\b|\bmerge\b.{0,200}--squash"
)
_NAMED_COMMITS = 3
_SKIPPING = rf"""{exemptions.SKIP_VARIABLE}=["']?(?!0\b)\w"""


def is_waived(command: str, project: Project) -> bool:
    """Say whether a command's commits are not its own work, or the user let them through.

    The phrase in a message is not enough, as it speaks only of the diary.
    """
    return bool(
        exemptions.is_skipped({}, "")
        or re.search(_SKIPPING, command)
        or re.search(_REPLAYING, command)
        or exemptions.concludes_operation(project)
    )


def note_operation(event: Event, project: Project) -> None:
    """Remember that the next commit concludes an operation, of which git then keeps no trace."""
    if exemptions.concludes_operation(project):
        Shown(event.session, event.agent).add_new([_concluding(project.git.commit_id("HEAD"))])


def review(event: Event, project: Project, made: list[str], budget: Budget) -> Reply:
    """Speak of the forbidden lines that some new commits added, and that are still there."""
    guards = commits.guards_of(project) if made else []
    if not guards or is_waived(event.command, project):
        return SILENCE
    shown = Shown(event.session, event.agent)
    own = [commit for commit in made if not _is_replayed(shown, project, commit)]
    if not own:
        return SILENCE
    changed = []
    for commit in own:
        changed += patches.of_commit(project.git, commit)
    # Taken as one change, a line that a later commit removed counts as moved.
    found = violations(guards, changed, budget)
    reply = wording.complaints(shown, guards)
    if not found:
        return reply
    count_entries(project, "fired", [violation.guard.slug for violation in found])
    if own == [project.git.commit_id("HEAD")]:
        repair = "stage the fix and run `git commit --amend --no-edit`, unless it is already pushed"
    else:
        repair = "commit the fix"
    names = ", ".join(commit[:10] for commit in own[-_NAMED_COMMITS:])
    advice = f"Memtoad: a forbidden line was committed ({names}).\n{commits.describe(found)}"
    return Reply(context=f"{advice} Then {repair}.").joined(reply)


def _is_replayed(shown: Shown, project: Project, commit: str) -> bool:
    answer = project.git.ask("log", "-1", "--no-show-signature", "--format=%P%n%B", commit)
    parents, _, message = answer.partition("\n")
    first_parent = parents.partition(" ")[0]
    return exemptions.is_replay(message) or _concluding(first_parent) in shown


def _concluding(parent: str) -> str:
    return f"concluding {parent}"
