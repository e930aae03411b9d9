"""The rule and the guards for people and CI: on the index, or on commits that exist."""

from __future__ import annotations

import os

from memtoad.diary import committed
from memtoad.findings import Finding
from memtoad.gate import remedy, rule
from memtoad.gate.bracket import concludes_operation, read_head
from memtoad.gate.check import history
from memtoad.gate.check.net_change import guard_finding
from memtoad.gate.ignored_diary import has_ignored_update, ignored_files
from memtoad.guards import patches
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import violations
from memtoad.project import Project


def staged_rule(project: Project) -> list[Finding]:
    """Apply the rule to the commit that the index would make."""
    if concludes_operation(project):
        return []
    miss = _staged_miss(project)
    if miss is None:
        return []
    advice = f"Run {remedy.ways_to_update(project)}, then commit again."
    return _miss_findings(miss, "staged changes", advice)


def staged_guards(project: Project, guards: list[Guard], budget: Budget) -> list[Finding]:
    """Apply the guards to that commit."""
    if not guards or concludes_operation(project):
        return []
    parent = _parent(project, amending=False)  # an amend answers only for what it brings in
    found = violations(guards, patches.staged(project.git, parent), budget)
    return [guard_finding(violation, "this line") for violation in found]


def range_rule(project: Project, span: history.Range, name: str) -> list[Finding]:
    """Apply the rule to each commit of a range, other than merges, reverts and cherry-picks."""
    git = project.git
    ignored = ignored_files(project, project.diary)
    findings = []
    unjudged = 0
    for commit in history.commits_of(git, span).judged:
        _, changes = git.show(commit)
        if not rule.judge(project, changes):  # this spares most commits the look at their config
            continue
        names = committed.names_at(project, commit, project.prefix)
        miss = rule.judge(project, changes, names)
        if miss and ignored:
            unjudged += 1
        elif miss and git.paths("ls-tree", commit, *names):  # else it predates the diary
            advice = f"Amend it with one, or put {rule.SKIP_PHRASE} in its message."
            findings += _miss_findings(miss, commit[:10], advice)
    if ignored:
        message = (
            f"a range cannot see git-ignored files ({', '.join(ignored)}), so {unjudged} code "
            "commit(s) without a tracked diary change were not judged."
        )
        findings.append(Finding("note", "ignored_diary", message, name))
    return findings


def _parent(project: Project, amending: bool) -> str:
    git = project.git
    return git.commit_id("HEAD^" if amending else "HEAD") or git.empty_tree()


def _is_amending(project: Project) -> bool:
    """Git tells its hook only the author date, which an amend takes from HEAD.

    A commit within the same second as the last one looks the same, and so shares its update.
    """
    given = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@").partition(" ")[0]  # `@SECONDS ZONE`
    if not given or not read_head(project):
        return False
    return given == project.git.ask("log", "-1", "--no-show-signature", "--format=%at")


def _staged_miss(project: Project) -> rule.Miss | None:
    if not project.has_diary():
        return None
    git = project.git
    amending = _is_amending(project)
    changes: rule.Changes = git.staged_changes(_parent(project, amending))
    if amending:
        changes = rule.brought_in(project, changes, git.staged_changes("HEAD"))
    miss = rule.judge(project, changes)
    if miss is None or (amending and rule.is_exempt_commit(git, "HEAD")):
        return None
    return None if has_ignored_update(project, amending=amending) else miss


def _miss_findings(miss: rule.Miss, place: str, advice: str) -> list[Finding]:
    message = f"this commit {miss.describe()}. {advice}"
    if miss.project.config.commit_gate == "deny":
        return [Finding("error", "no_diary_update", message, place)]
    if miss.project.config.commit_gate == "warn":
        return [Finding("warning", "no_diary_update", message, place)]
    return []
