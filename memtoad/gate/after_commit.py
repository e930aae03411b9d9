"""What the agent is told after a command that moved HEAD."""

from __future__ import annotations

import contextlib
import time

from memtoad.errors import MemtoadError
from memtoad.gate import background, exemptions, guarding, recorder, remedy
from memtoad.gate.may_commit import may_commit
from memtoad.gate.recorder import MissedCommit
from memtoad.guards.timed_search import Budget
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project

_ASSUMED_SECONDS = 60  # for a command whose duration the host does not give
_SLACK_SECONDS = 5  # the hook starts a little late, and the reflog rounds down


def review_commits(event: Event, projects: list[Project]) -> Reply:
    """Count the new commits of each project, and speak of what they miss or break."""
    seconds = _ASSUMED_SECONDS if event.seconds is None else event.seconds
    started = time.time() - seconds
    started = min(started, background.running_since(event) or started) - _SLACK_SECONDS
    committing = may_commit(event.command) and not event.failed
    found = [recorder.record(project, started, committing) for project in projects]
    reply = SILENCE
    budget = Budget()
    for project, news in zip(projects, found):
        with contextlib.suppress(MemtoadError):  # the rule holds even if the diary cannot be read
            reply = reply.joined(guarding.review(event, project, news.commits, budget))
        if news.missed and not _is_excused(news.missed, event.command):
            reply = reply.joined(Reply(context=_advice(news.missed, event.cwd)))
    return reply


def _is_excused(missed: MissedCommit, command: str) -> bool:
    project = missed.miss.project
    return (
        project.config.commit_gate == "off"
        or f"{exemptions.SKIP_VARIABLE}=" in command
        or exemptions.is_exempt_commit(project.git, missed.commit)
        or exemptions.concludes_operation(project)
    )


def _advice(missed: MissedCommit, folder: str) -> str:
    if missed.commit == missed.miss.project.git.commit_id("HEAD"):
        repair = "`git commit --amend --no-edit`, unless it is already pushed"
    else:
        repair = "commit the diary"
    problem = f"commit {missed.commit[:10]} {missed.miss.describe()}"
    update = remedy.ways_to_update(missed.miss.project, folder)
    return f"Memtoad: {problem}. Run {update}, then {repair}."
