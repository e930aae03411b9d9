"""Everything that `check` runs, put together."""

from __future__ import annotations

from memtoad.diary.lint import lint, warning
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.gate import commits
from memtoad.project import DIARY_FILES, Project

URGENT = ("no_diary_update", "bad_guard")
# Lines on which nested repeats, the usual cause of a runaway pattern, never finish.
_HARD_LINES = [character * 40 + "\0!" for character in "ax1 "]


def run(project: Project, *, staged: bool, revisions: str | None) -> tuple[list[Finding], int]:
    """Return the findings and the number of entries."""
    if (staged or revisions is not None) and not project.git_dir:
        raise MemtoadError("no_git", "There are no commits outside git. Run `check` alone.")
    diary = _as_staged(project) if staged else Diary.read(project)
    findings, guards = lint(project, diary), commits.guards_of(diary)
    for guard in guards:
        guard.search(_HARD_LINES)
    if staged:
        findings = _only_if_committed(project, findings) + commits.check_staged(project, guards)
    elif revisions is not None:
        findings += commits.check_range(project, guards, revisions)
    for guard in guards:
        entry = diary.by_key[guard.slug.casefold()]
        if guard.problem:
            findings.append(
                Finding("warning", "bad_guard", guard.complaint(), entry.file, entry.line)
            )
        elif not guard.applies_to:
            findings.append(warning(entry, "idle_guard", "guards nothing. Add `**Applies to**:`."))
    return findings, len(diary.entries)


def _as_staged(project: Project) -> Diary:
    """What gets committed is the index's text, which may differ from the work tree's."""
    texts = dict(Diary.read(project).texts)
    for name in project.git.paths("diff-files", "--name-only", "--relative", "--", *DIARY_FILES):
        code, text, _ = project.git.call("cat-file", "blob", f":./{name}")
        if not code:
            texts[name] = text.encode("utf-8", "replace").decode()
    return Diary(texts)


def _only_if_committed(project: Project, findings: list[Finding]) -> list[Finding]:
    """A fault in a file that git never sees is no reason to stop a commit."""
    tracked = project.git.paths("ls-files", "--", *DIARY_FILES)
    return [
        f if f.file in tracked else Finding("warning", f.code, f.message, f.file, f.line)
        for f in findings
    ]
