"""The rule and the guards for people and CI: on the index, or on commits that exist."""

from __future__ import annotations

from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.gate import exemptions, remedy, rule
from memtoad.gate.amending import is_amending
from memtoad.gate.reflog import read_reflog
from memtoad.gate.unseen import unseen_files, unseen_updates
from memtoad.git import Git
from memtoad.guards import patches
from memtoad.guards.guard import Guard
from memtoad.guards.lines import Violation, violations
from memtoad.guards.timed_search import Budget
from memtoad.project import DIARY_FILES, Project
from memtoad.text.lines import one_line


def check_staged(project: Project, guards: list[Guard], budget: Budget) -> list[Finding]:
    """Judge the commit that the index would make."""
    if exemptions.concludes_operation(project) or exemptions.is_skipped({}, ""):
        return []
    git = project.git
    amending = is_amending(project)
    parent = git.commit_id("HEAD^" if amending else "HEAD") or git.empty_tree()
    findings = []
    if miss := _staged_miss(project, parent, amending):
        advice = f"Run {remedy.ways_to_update(project)}, then commit again."
        findings += _miss_findings(miss, "staged changes", advice)
    if guards:
        for violation in violations(guards, patches.staged(git, parent), budget):
            findings.append(_guard_finding(violation, "this line"))
    return findings


def check_range(
    project: Project, guards: list[Guard], budget: Budget, revisions: str
) -> list[Finding]:
    """Judge each commit of a range, other than merges, reverts and cherry-picks."""
    git = project.git
    unseen = unseen_files(project, DIARY_FILES)
    findings = []
    unjudged = 0
    for commit in _gated_commits(git, revisions):
        miss = rule.judge(project, git.commit_changes(commit))
        if miss and unseen:
            unjudged += 1
        elif miss and git.paths("ls-tree", commit, *DIARY_FILES):  # else it predates the diary
            advice = f"Amend it with one, or put {exemptions.SKIP_PHRASE} in its message."
            findings += _miss_findings(miss, commit[:10], advice)
        if guards:
            for violation in violations(guards, patches.of_commit(git, commit), budget):
                findings.append(_guard_finding(violation, f"this line in {commit[:10]}"))
    if unseen:
        message = (
            f"a range cannot see git-ignored files ({', '.join(unseen)}), so {unjudged} code "
            "commit(s) without a tracked diary change were not judged."
        )
        findings.append(Finding("note", "ignored_diary", message, revisions))
    return findings


def _staged_miss(project: Project, parent: str, amending: bool) -> rule.Miss | None:
    if not project.has_diary():
        return None
    git = project.git
    changes = git.changes("diff-index", "--cached", "--ita-invisible-in-index", parent, "--")
    miss = rule.judge(project, changes)
    if miss is None or (amending and exemptions.is_exempt_commit(git, "HEAD")):
        return None
    since = read_reflog(project).update_needed_since(amending=amending)
    return None if unseen_updates(project, since) else miss


def _gated_commits(git: Git, revisions: str) -> list[str]:
    options = ("-z", "--no-merges", "--no-show-signature", "--reverse", "--format=%H %B")
    failed, output, _ = git.call("log", *options, "--end-of-options", revisions, "--")
    if failed or ".." not in revisions:
        raise MemtoadError(
            "bad_range",
            f"'{revisions}' is not a range in this repository. Give one such as origin/main..HEAD; "
            "in CI, fetch the whole history first.",
        )
    commits = []
    for record in output.split("\0"):
        commit, _, message = record.partition(" ")
        if commit and not exemptions.is_exempt_message(message):
            commits.append(commit)
    return commits


def _miss_findings(miss: rule.Miss, place: str, advice: str) -> list[Finding]:
    message = f"this commit {miss.describe()}. {advice}"
    if miss.project.config.commit_gate == "deny":
        return [Finding("error", "no_diary_update", message, place)]
    if miss.project.config.commit_gate == "warn":
        return [Finding("warning", "no_diary_update", message, place)]
    return []


def _guard_finding(violation: Violation, which_line: str) -> Finding:
    guard = violation.guard
    message = (
        f"{which_line} breaks {guard.slug}: {one_line(guard.rule)} "
        f"Why: {one_line(guard.why) or 'not recorded.'} "
        f"To keep the line, name {guard.slug} in a comment on it."
    )
    return Finding("error", "guard", message, violation.path, violation.line, subject=guard.slug)
