"""What `check` finds in a diary."""

from __future__ import annotations

from collections.abc import Mapping

from memtoad.diary.advice import vague_slugs
from memtoad.diary.lint.entries import entry_findings, link_findings
from memtoad.diary.lint.lines import line_findings
from memtoad.diary.lint.paths import KnownPaths, dead_paths, stale_entries
from memtoad.diary.read.unread import unread_text
from memtoad.diary.stale import Gone
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.project import Project

__all__ = ["KnownPaths", "lint"]


def lint(
    project: Project, diary: Diary, marks: Mapping[str, list[Gone]] | None = None
) -> list[Finding]:
    """Return the diary's errors and warnings, by file and line, with any stale `marks`."""
    marks = marks or {}
    findings = [*link_findings(diary), *vague_slugs(diary.entries)]
    findings += dead_paths(project, diary, marks)
    findings += stale_entries(diary, marks)
    for name in diary.texts:
        findings += line_findings(diary, name)
        findings += unread_text(name, diary.texts[name])
    for entry in diary.entries:
        findings += entry_findings(entry)
    return sorted(findings, key=lambda finding: (finding.file, finding.line))
