"""Everything that `check` looks at: the diary, its guards, and perhaps commits."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memtoad.diary import committed, recovery
from memtoad.diary.committed import Reading
from memtoad.diary.lint import lint
from memtoad.diary.stale.survey import stale_marks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.gate import rule
from memtoad.gate.check import commits
from memtoad.gate.check.review import loss_finding, review_range, review_staged
from memtoad.gate.check.what_runs import changes_to_what_runs
from memtoad.gate.ignored_diary import ignored_files
from memtoad.git import GitError
from memtoad.guards.faults import guard_faults
from memtoad.guards.guard import Budget, Guard, active_guards
from memtoad.project import Project

# What someone who is about to commit, or to merge, has to see, although it is no error.
_ABOUT_A_COMMIT = (
    "no_diary_update",
    "guard",
    "bad_guard",
    "guard_weakened",
    "guard_dropped",
    "idle_tag",
    "line_exempt",
    "diary_skipped",
    "replayed",
    "runs_changed",
    "unchecked",
)

_EXCUSE = " It is not part of this change, and does not block it."
# Between them, these hold all the text that a commit takes over from others.
_PARENTS = ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


class Report(NamedTuple):
    """What was found, and among how many entries."""

    findings: list[Finding]
    entries: int

    def at_level(self, level: Level) -> list[Finding]:
        """Return the errors, the warnings or the notes."""
        return [finding for finding in self.findings if finding.level == level]

    def concerning_a_commit(self) -> list[Finding]:
        """Return what a git hook prints."""
        return [
            finding
            for finding in self.findings
            if finding.level == "error"
            or finding.code in _ABOUT_A_COMMIT
            or isinstance(finding, _ExcusedError)
        ]


def check_project(project: Project, *, staged: bool, revisions: str | None) -> Report:
    """Check the diary, and with it the staged changes or a range of commits."""
    if staged:
        return _check_staged(project)
    if revisions is not None:
        return _check_range(project, revisions)
    diary = Diary.read(project)
    faults = _guard_faults(project, diary, active_guards(diary.entries), Budget())
    faults += [Finding("warning", "missing_file", notice) for notice in recovery.deleted(project)]
    try:
        marks = stale_marks(project, diary.entries)
    except GitError as error:
        marks = {}
        faults.append(_unchecked("whether entries are stale", error))
    return Report(lint(project, diary, marks) + faults, len(diary.entries))


def check_checkout(project: Project) -> Report:
    """Check a whole checkout: the diary, and what came in since each guard. Staged work too."""
    _require_git(project)
    reading = committed.staged(project)
    diary = reading.diary
    guards = active_guards(diary.entries)
    budget = Budget()
    findings = _excuse_untracked(project, reading)
    findings += commits.findings_since_guarded(project.git, diary, guards, budget)
    findings += commits.staged_rule(project)
    findings += review_staged(project, diary, guards, budget)
    return Report(findings + _guard_faults(project, diary, guards, budget), len(diary.entries))


def _check_staged(project: Project) -> Report:
    _require_git(project)
    if rule.is_skip_variable_set():
        return Report([], 0)
    try:
        reading = committed.staged(project)
        guards = active_guards(reading.diary.entries)
    except Exception as error:
        return Report([_unchecked("the commit", error)], 0)
    budget = Budget()
    parts: dict[str, Callable[[], list[Finding]]] = {
        "the diary": lambda: _excuse_old(project, reading),
        "the diary update": lambda: commits.staged_rule(project),
        "the staged code": lambda: review_staged(project, reading.diary, guards, budget),
        "the guards' form": lambda: _guard_faults(project, reading.diary, guards, budget),
    }
    findings = []
    for name, part in parts.items():
        try:
            findings += part()
        except Exception as error:  # a failure of ours stops neither the commit nor the other parts
            findings.append(_unchecked(name, error))
    return Report(findings, len(reading.diary.entries))


def _check_range(project: Project, revisions: str) -> Report:
    _require_git(project)
    span = commits.resolve_range(project.git, revisions)
    budget = Budget()
    review = review_range(project, span, budget, ignored_files(project, project.diary))
    diary = review.after.diary
    findings = _excuse_untracked(project, review.after)
    if rule.is_skip_variable_set():
        message = f"{rule.SKIP_VARIABLE} is set, so no commit and no line can fail this check."
        findings.append(Finding("warning", "unchecked", message))
    else:
        findings += commits.range_rule(project, review.commits, revisions) + review.findings
    findings += [loss_finding(loss, "this range") for loss in review.losses]
    findings += [waiver.finding() for waiver in review.waivers]
    for change in changes_to_what_runs(project, span):
        message = f"{change.what} in this range. Review it as code that runs on every machine."
        findings.append(Finding("warning", "runs_changed", message, change.file))
    faults = _guard_faults(project, diary, active_guards(diary.entries), budget)
    # The lines may have stopped a pattern that is only the base's, or that fails only on them.
    known = {fault.message for fault in faults}
    for guard in review.guards:
        if guard.problem and guard.complaint() not in known:
            faults.append(Finding("warning", "bad_guard", guard.complaint(), subject=guard.slug))
    return Report(findings + faults, len(diary.entries))


def _require_git(project: Project) -> None:
    if not project.git_dir:
        raise MemtoadError("no_git", "There are no commits outside git. Run `check` alone.")


def _unchecked(what: str, error: Exception) -> Finding:
    cause = f"Memtoad failed with {error!r}. Run `doctor`."
    if isinstance(error, MemtoadError):
        cause = error.message
    return Finding("warning", "unchecked", f"{what} was not checked. {cause}")


def _guard_faults(
    project: Project, diary: Diary, guards: list[Guard], budget: Budget
) -> list[Finding]:
    """Call this last, because a pattern may run away only on a commit's lines."""
    return guard_faults(project, diary.entries, budget, guards, linted=True)


class _ExcusedError(Finding):
    """A warning that would be an error in a plain `check`."""


def _excuse_untracked(project: Project, reading: Reading) -> list[Finding]:
    """Lint the diary. An error in a file that git never sees is only a warning."""
    findings = []
    for finding in reading.faults + lint(project, reading.diary):
        if finding.level == "error" and finding.file not in reading.held:
            finding = _excused(finding)
        findings.append(finding)
    return findings


def _excuse_old(project: Project, reading: Reading) -> list[Finding]:
    """Do the same, and also excuse each error that was committed before."""
    findings = _excuse_untracked(project, reading)
    errors = _fingerprints(reading, findings)
    if not errors:
        return findings
    old: Counter[tuple[str, str, str]] = Counter()
    for name in _PARENTS:
        if parent := project.git.commit_id(name):
            earlier = committed.at_revision(project, parent)
            old |= Counter(_fingerprints(earlier, _excuse_untracked(project, earlier)).values())
    for index, fingerprint in errors.items():
        if old[fingerprint]:
            old[fingerprint] -= 1
            findings[index] = _excused(findings[index])
    return findings


def _excused(finding: Finding) -> Finding:
    return _ExcusedError(*finding._replace(level="warning", message=finding.message + _EXCUSE))


def _fingerprints(reading: Reading, findings: list[Finding]) -> dict[int, tuple[str, str, str]]:
    """Tell each error, by its index, from its line's text: line numbers shift as entries come."""
    lines = {name: text.split("\n") for name, text in reading.diary.texts.items()}
    fingerprints = {}
    for index, finding in enumerate(findings):
        if finding.level == "error":
            line = lines.get(finding.file, [])[finding.line - 1 : finding.line]
            name = os.path.basename(finding.file)  # the commit may move the diary
            fingerprints[index] = (name, finding.code, "".join(line).strip())
    return fingerprints
