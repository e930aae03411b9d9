"""Everything that `check` looks at: the diary, its guards, and perhaps commits."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.diary.lint import lint
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.gate.commit_findings import check_range, check_staged
from memtoad.guards.guard import Guard, active_guards, try_hard_lines
from memtoad.guards.timed_search import Budget
from memtoad.project import DIARY_FILES, Project

# Warnings that someone who is about to commit has to see.
_COMMIT_WARNINGS = ("no_diary_update", "bad_guard")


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
            if finding.level == "error" or finding.code in _COMMIT_WARNINGS
        ]


def check_project(project: Project, *, staged: bool, revisions: str | None) -> Report:
    """Check the diary, and with it the staged changes or a range of commits."""
    if (staged or revisions is not None) and not project.git_dir:
        raise MemtoadError("no_git", "There are no commits outside git. Run `check` alone.")
    diary = _staged_diary(project) if staged else Diary.read(project)
    findings = lint(project, diary)
    guards = active_guards(diary.entries)
    budget = Budget()
    if staged:
        findings = _soften_untracked(project, findings) + check_staged(project, guards, budget)
    elif revisions is not None:
        findings += check_range(project, guards, budget, revisions)
    try_hard_lines(guards, budget)  # with the time that the real lines have left
    for guard in guards:  # last, because a pattern may run away only on a commit's lines
        findings += _guard_faults(guard, diary.get(guard.slug))
    return Report(findings, len(diary.entries))


def _guard_faults(guard: Guard, entry: Entry) -> list[Finding]:
    if guard.problem:
        code = "bad_guard"
        message = guard.complaint()
    elif not guard.applies_to:
        code = "idle_guard"
        message = f"{entry.slug} guards nothing. Add `**Applies to**:`."
    else:
        return []
    return [Finding("warning", code, message, entry.file, entry.line, subject=entry.slug)]


def _staged_diary(project: Project) -> Diary:
    """What gets committed is the index's text, which may differ from the work tree's."""
    texts = dict(Diary.read(project).texts)
    for name in project.git.paths("diff-files", "--name-only", "--relative", "--", *DIARY_FILES):
        failed, text, _ = project.git.call("cat-file", "blob", f":./{name}")
        if not failed:  # a file in conflict has no staged text
            texts[name] = text.encode("utf-8", "replace").decode()  # bad bytes become `?`
    return Diary(texts)


def _soften_untracked(project: Project, findings: list[Finding]) -> list[Finding]:
    """A fault in a file that git never sees is no reason to stop a commit."""
    tracked = project.git.paths("ls-files", "--", *DIARY_FILES)
    softened = []
    for finding in findings:
        if finding.file in tracked:
            softened.append(finding)
        else:
            softened.append(finding._replace(level="warning"))
    return softened
