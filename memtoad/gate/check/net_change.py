"""The guards, applied to what a stretch of history leaves behind."""

from __future__ import annotations

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.gate.check import history
from memtoad.gate.check.history import Range
from memtoad.gate.rule import is_exempt_commit
from memtoad.git import Git
from memtoad.guards import patches
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import Violation, violations
from memtoad.text.lines import one_line


def net_findings(git: Git, guards: list[Guard], budget: Budget, span: Range) -> list[Finding]:
    """Report the forbidden lines that a range adds and keeps, unless a waived commit added them."""
    if not guards:
        return []
    found = list(violations(guards, patches.of_commit(git, f"{span.base}..{span.end}"), budget))
    if not found:
        return []
    waived = set(history.commits_of(git, span).waived)
    origins = {}
    for path in {violation.path for violation in found}:
        origins[path] = history.line_origins(git, path, f"{span.start}..{span.end}")
    findings = []
    for violation in found:
        commit = origins[violation.path].get(violation.line, span.end)
        if commit in waived or (waived and _only_touches_up(git, commit, violation, span, budget)):
            continue
        findings.append(guard_finding(violation, f"this line in {commit[:10]}"))
    return findings


def findings_since_guarded(
    git: Git, diary: Diary, guards: list[Guard], budget: Budget
) -> list[Finding]:
    """Judge, for each guard, the commits that came after it took its present form."""
    head = git.commit_id("HEAD")
    if not guards or not head:
        return []
    if history.is_shallow(git):
        message = "the guards see only the fetched commits. In CI, fetch the whole history."
        findings = [Finding("warning", "unchecked", message)]
    else:
        findings = []
    ages = {
        commit: age
        for age, commit in enumerate(git.run("rev-list", "--first-parent", head).split())
    }
    origins = {name: history.line_origins(git, name, "--first-parent") for name in diary.texts}
    by_start: dict[str, list[Guard]] = {}
    for guard in guards:
        entry = diary.get(guard.slug)
        commits = [origins[entry.file].get(number, "") for number in _defining_lines(entry)]
        if all(commit in ages for commit in commits):
            by_start.setdefault(min(commits, key=ages.__getitem__), []).append(guard)
        else:
            message = f"{guard.slug} is not committed as it stands, so it judges no past commit."
            findings.append(Finding("note", "unchecked", message, entry.file, entry.line))
    for start, its_guards in by_start.items():
        findings += net_findings(git, its_guards, budget, Range(start, head, start))
    return findings


def guard_finding(violation: Violation, which_line: str) -> Finding:
    """Quote the rule, its reason and the way out."""
    guard = violation.guard
    message = (
        f"{which_line} breaks {guard.slug}: {one_line(guard.rule)} "
        f"Why: {one_line(guard.why) or 'not recorded.'} "
        f"To keep the line, name {guard.slug} in a comment on it."
    )
    return Finding("error", "guard", message, violation.path, violation.line, subject=guard.slug)


def _only_touches_up(
    git: Git, commit: str, violation: Violation, span: Range, budget: Budget
) -> bool:
    """Say whether the commit edited a line that only a waived commit can have brought in."""
    path = f":(literal){violation.path}"
    log = ("log", "--format=%H", "--no-show-signature", "--follow", f"{span.start}..{commit}")
    breakers = []
    for earlier in git.run(*log, "--", path).split():
        if list(violations([violation.guard], patches.of_commit(git, earlier), budget)):
            breakers.append(earlier)
    return bool(breakers) and all(is_exempt_commit(git, breaker) for breaker in breakers)


def _defining_lines(entry: Entry) -> list[int]:
    """Return the heading's line, which holds the status, and those of the pattern and paths."""
    values = ["Forbid", entry.forbid, *entry.applies_to]
    numbers = [entry.line]
    for number, line in enumerate(entry.text.split("\n"), entry.line):
        if any(value in line for value in values):
            numbers.append(number)
    return numbers
