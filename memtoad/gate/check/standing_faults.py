"""The diary's errors, of which only those that a commit brings in may stop it."""

from __future__ import annotations

import os
from collections import Counter

from memtoad.diary import committed
from memtoad.diary.committed import Reading
from memtoad.diary.lint import lint
from memtoad.findings import Finding
from memtoad.project import Project

_EXCUSE = " It is not part of this change, and does not block it."
# Between them, these hold all the text that a commit takes over from others.
_PARENTS = ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


class ExcusedError(Finding):
    """A warning that would be an error in a plain `check`."""


def excuse_untracked(project: Project, reading: Reading) -> list[Finding]:
    """Lint the diary. An error in a file that git never sees is only a warning."""
    findings = []
    for finding in reading.faults + lint(project, reading.diary):
        if finding.level == "error" and finding.file not in reading.held:
            finding = _excused(finding)
        findings.append(finding)
    return findings


def excuse_old(project: Project, reading: Reading) -> list[Finding]:
    """Do the same, and also excuse each error that was committed before."""
    findings = excuse_untracked(project, reading)
    errors = _fingerprints(reading, findings)
    if not errors:
        return findings
    old: Counter[tuple[str, str, str]] = Counter()
    for name in _PARENTS:
        if parent := project.git.commit_id(name):
            earlier = committed.at_revision(project, parent)
            old |= Counter(_fingerprints(earlier, excuse_untracked(project, earlier)).values())
    for index, fingerprint in errors.items():
        if old[fingerprint]:
            old[fingerprint] -= 1
            findings[index] = _excused(findings[index])
    return findings


def _excused(finding: Finding) -> Finding:
    return ExcusedError(*finding._replace(level="warning", message=finding.message + _EXCUSE))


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
