"""What the agent is told before a command that may commit."""

from __future__ import annotations

from memtoad.counts import count_denied_commit, count_entries
from memtoad.gate import remedy, rule
from memtoad.gate.predict import PredictedCommit, predict_commits
from memtoad.guards.guard import Budget, complaints
from memtoad.guards.lines import describe_violations, violations
from memtoad.hosts.messages import SILENCE, Event, Reply


def judge_command(event: Event, budget: Budget) -> Reply:
    """Judge the commits that a command would make, in any project, by the guards and the rule."""
    predicted = predict_commits(event.command, event.cwd, event.launch_folder)
    reply = SILENCE
    for commit in predicted:
        if commit.patches and not reply.denial:
            reply = reply.joined(_by_guards(event, commit, budget))
    reply = reply.joined(_by_rule(event, predicted))
    if reply.denial:
        count_denied_commit(predicted[0].project)
    return reply


def _by_guards(event: Event, commit: PredictedCommit, budget: Budget) -> Reply:
    # Of the rule's waivers, only the phrase in a message leaves the guards in force.
    if commit.waived and not rule.has_skip_phrase(event.command):
        return SILENCE
    if rule.waives_guards(event.command, commit.project):
        return SILENCE
    found = violations(commit.guards, commit.patches, budget)
    reply = complaints(event.facts, commit.guards)
    if not found:
        return reply
    count_entries(commit.project, "fired", [violation.guard.slug for violation in found])
    return reply._replace(
        denial="Memtoad: this commit adds a forbidden line, so nothing in the command ran.\n"
        f"{describe_violations(found)} Stage the fix, and run the whole command again."
    )


def _by_rule(event: Event, predicted: list[PredictedCommit]) -> Reply:
    """Deny, or warn of, a commit of code without a diary update."""
    for commit in predicted:
        miss = commit.miss
        if miss is None:
            continue
        problem = f"Memtoad: this commit {miss.describe()}."
        if miss.project.config.commit_gate == "deny":
            return Reply(
                denial=f"{problem} Nothing in the command ran, not even `git add`. "
                + remedy.before_retry(miss.project, event.cwd)
            )
        if miss.project.config.commit_gate == "warn":
            warning = f"{problem} Run {remedy.ways_to_update(miss.project, event.cwd)}."
            return Reply(context=warning, notice=warning)
    return SILENCE
