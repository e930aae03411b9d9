"""The rule and the guards for people and CI: on the index, or on commits that exist."""

from __future__ import annotations

from memtoad.diary import committed
from memtoad.findings import Finding
from memtoad.gate import exemptions, remedy, rule
from memtoad.gate.amending import brought_in, is_amending
from memtoad.gate.check import history
from memtoad.gate.check.net_change import guard_finding
from memtoad.gate.unseen import has_unseen_update, unseen_files
from memtoad.guards import patches
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import violations
from memtoad.project import Project


def staged_rule(project: Project) -> list[Finding]:
    """Apply the rule to the commit that the index would make."""
    if exemptions.concludes_operation(project):
        return []
    miss = _staged_miss(project)
    if miss is None:
        return []
    advice = f"Run {remedy.ways_to_update(project)}, then commit again."
    return _miss_findings(miss, "staged changes", advice)


def staged_guards(project: Project, guards: list[Guard], budget: Budget) -> list[Finding]:
    """Apply the guards to that commit."""
    if not guards or exemptions.concludes_operation(project):
        return []
    parent = _parent(project, is_amending(project))
    found = violations(guards, patches.staged(project.git, parent), budget)
    return [guard_finding(violation, "this line") for violation in found]


def range_rule(project: Project, span: history.Range, name: str) -> list[Finding]:
    """Apply the rule to each commit of a range, other than merges, reverts and cherry-picks."""
    git = project.git
    unseen = unseen_files(project, project.diary)
    findings = []
    unjudged = 0
    for commit in history.commits_of(git, span).judged:
        _, changes = git.show(commit)
        if not rule.judge(project, changes):  # this spares most commits the look at their config
            continue
        names = committed.names_at(project, commit, project.prefix)
        miss = rule.judge(project, changes, names)
        if miss and unseen:
            unjudged += 1
        elif miss and git.paths("ls-tree", commit, *names):  # else it predates the diary
            advice = f"Amend it with one, or put {exemptions.SKIP_PHRASE} in its message."
            findings += _miss_findings(miss, commit[:10], advice)
    if unseen:
        message = (
            f"a range cannot see git-ignored files ({', '.join(unseen)}), so {unjudged} code "
            "commit(s) without a tracked diary change were not judged."
        )
        findings.append(Finding("note", "ignored_diary", message, name))
    return findings


def _parent(project: Project, amending: bool) -> str:
    git = project.git
    return git.commit_id("HEAD^" if amending else "HEAD") or git.empty_tree()


def _staged_miss(project: Project) -> rule.Miss | None:
    if not project.has_diary():
        return None
    git = project.git
    amending = is_amending(project)
    changes: rule.Changes = git.staged_changes(_parent(project, amending))
    if amending:
        changes = brought_in(project, changes, git.staged_changes("HEAD"))
    miss = rule.judge(project, changes)
    if miss is None or (amending and exemptions.is_exempt_commit(git, "HEAD")):
        return None
    return None if has_unseen_update(project, amending=amending) else miss


def _miss_findings(miss: rule.Miss, place: str, advice: str) -> list[Finding]:
    message = f"this commit {miss.describe()}. {advice}"
    if miss.project.config.commit_gate == "deny":
        return [Finding("error", "no_diary_update", message, place)]
    if miss.project.config.commit_gate == "warn":
        return [Finding("warning", "no_diary_update", message, place)]
    return []
