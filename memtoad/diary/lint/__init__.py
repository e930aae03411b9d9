"""What `check` finds in a diary."""

from __future__ import annotations

from memtoad.diary.lint.entries import entry_findings, link_findings, vague_slugs, warning
from memtoad.diary.lint.lines import line_findings
from memtoad.diary.lint.paths import KnownPaths, dead_paths, stale_entries
from memtoad.diary.read.unread import unread_text
from memtoad.diary.stale import stale_marks
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.project import Project

__all__ = ["KnownPaths", "lint", "warning"]


def lint(project: Project, diary: Diary, *, with_stale: bool = False) -> list[Finding]:
    """Return the diary's errors and warnings, by file and line. Stale marks take git's history."""
    marks = stale_marks(project, diary.entries) if with_stale else {}
    findings = [*link_findings(diary), *vague_slugs(diary.entries)]
    findings += dead_paths(project, diary, marks)
    findings += stale_entries(diary, marks)
    for name in diary.texts:
        findings += line_findings(diary, name)
        findings += unread_text(name, diary.texts[name])
    for entry in diary.entries:
        findings += entry_findings(entry)
    return sorted(findings, key=lambda finding: (finding.file, finding.line))
