"""What the agent is told after a command that moved HEAD."""

from __future__ import annotations

import contextlib
import time

from memtoad.counts import count_entries
from memtoad.errors import MemtoadError
from memtoad.gate import background, exemptions, guard_exemptions, recorder, remedy
from memtoad.gate.may_commit import may_commit
from memtoad.gate.recorder import News
from memtoad.guards import commits, patches, wording
from memtoad.guards.guard import Budget
from memtoad.guards.lines import violations
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.session_facts import SessionFacts

_ASSUMED_SECONDS = 60  # for a command whose duration the host does not give
_SLACK_SECONDS = 5  # the hook starts a little late, and the reflog rounds down
_NAMED_COMMITS = 3
_AMEND = "`git commit --amend --no-edit`, unless it is already pushed"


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
            reply = reply.joined(_by_guards(event, project, news, budget))
        reply = reply.joined(_by_rule(event, project, news))
    return reply


def _by_guards(event: Event, project: Project, news: News, budget: Budget) -> Reply:
    """Speak of the forbidden lines that the new commits added, and that are still there."""
    own = []
    paths: set[str] = set()
    for made in news.commits:
        if not guard_exemptions.is_replayed(event, made.parent, made.message):
            own.append(made.id)
            paths.update(made.changes)
    guards = commits.guards_on(project, paths)
    if not guards or guard_exemptions.is_waived(event.command, project):
        return SILENCE
    changed = []
    for commit in own:
        changed += patches.of_commit(project.git, commit)
    # Taken as one change, a line that a later commit removed counts as moved.
    found = violations(guards, changed, budget)
    reply = wording.complaints(SessionFacts(event.session, event.agent), guards)
    if not found:
        return reply
    count_entries(project, "fired", [violation.guard.slug for violation in found])
    repair = f"stage the fix and run {_AMEND}" if own == [news.head] else "commit the fix"
    names = ", ".join(commit[:10] for commit in own[-_NAMED_COMMITS:])
    advice = f"Memtoad: a forbidden line was committed ({names}).\n{commits.describe(found)}"
    return Reply(context=f"{advice} Then {repair}.").joined(reply)


def _by_rule(event: Event, project: Project, news: News) -> Reply:
    """Speak of the latest commit that missed the diary."""
    if not news.missed or project.config.commit_gate == "off":
        return SILENCE
    if exemptions.sets_skip_variable(event.command) or exemptions.concludes_operation(project):
        return SILENCE
    commit, miss = list(news.missed.items())[-1]
    repair = _AMEND if commit == news.head else "commit the diary"
    problem = f"commit {commit[:10]} {miss.describe()}"
    update = remedy.ways_to_update(project, event.cwd)
    return Reply(context=f"Memtoad: {problem}. Run {update}, then {repair}.")
