"""The gate and the guards for people and CI: on the index, or on commits that exist."""

from __future__ import annotations

import codecs
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from memtoad import files
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.gate import rule
from memtoad.guards.guard import Guard
from memtoad.project import DIARY_FILES, Project

PATCH = (
    "-p",
    "-U0",
    "-M",
    "--relative",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
)


@dataclass
class FilePatch:
    """One file's part of a patch."""

    path: str = ""
    added: dict[int, str] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)


def guards_of(diary: Diary) -> list[Guard]:
    """Return the guards of the active entries."""
    return [
        Guard(entry.slug, entry.applies_to, entry.forbid, entry.statement, entry.why)
        for entry in diary.entries
        if entry.forbid and entry.status == "active"
    ]


def check_staged(project: Project, guards: list[Guard]) -> list[Finding]:
    """Judge the commit that the index would make."""
    git = project.git
    if rule.concludes_operation(project) or rule.is_skipped({}, ""):
        return []
    amending = _is_amending(project)
    base = git.commit_id("HEAD^" if amending else "HEAD") or git.empty_tree()
    options = ("--cached", "--ita-invisible-in-index", base, "--")
    findings = []
    miss = rule.judge(project, git.changes("diff-index", *options)) if project.has_diary() else None
    if miss and not (amending and rule.is_waived(git, "HEAD")):
        since = rule.CommitLog(project).time_before(0, amending=amending)
        if not rule.ignored_update(project, since):
            advice = f'Run /committer or `{project.command} note "why"`, and stage the diary.'
            findings += _missed(project, "staged changes", f"this commit {miss}. {advice}")
    if guards:
        findings += _guard_findings(guards, git.run("diff-index", *PATCH, *options), "")
    return findings


def check_range(project: Project, guards: list[Guard], revisions: str) -> list[Finding]:
    """Judge each commit of a range, other than merges, reverts and cherry-picks."""
    git = project.git
    options = ("-z", "--no-merges", "--no-show-signature", "--reverse", "--format=%H %B")
    code, output, _ = git.call("log", *options, "--end-of-options", revisions, "--")
    if code or ".." not in revisions:
        raise MemtoadError(
            "bad_range",
            f"'{revisions}' is not a range in this repository. Give one such as origin/main..HEAD; "
            "in CI, fetch the whole history first.",
        )
    unseen = rule.unseen_files(project, list(DIARY_FILES))
    findings, hidden = [], 0
    for commit, _, message in (row.partition(" ") for row in output.split("\0") if row):
        if rule.is_exempt(message):
            continue
        miss = rule.judge(project, git.commit_changes(commit))
        if miss and unseen:
            hidden += 1
        elif miss and git.paths("ls-tree", commit, *DIARY_FILES):
            advice = f"Amend it with one, or put {rule.SKIP_PHRASE} in its message."
            findings += _missed(project, commit[:10], f"this commit {miss}. {advice}")
        if guards:
            patch = git.run("diff-tree", "--root", *PATCH, commit)
            findings += _guard_findings(guards, patch, f" in {commit[:10]}")
    if unseen:
        message = (
            f"a range cannot see git-ignored files ({', '.join(unseen)}), so {hidden} code "
            "commit(s) without a tracked diary change were not judged."
        )
        findings.append(Finding("note", "ignored_diary", message, revisions, 0))
    return findings


def _missed(project: Project, place: str, message: str) -> list[Finding]:
    level = {"deny": "error", "warn": "warning"}.get(project.config.commit_gate)
    return [Finding(level, "no_diary_update", message, place, 0)] if level else []


def _guard_findings(guards: list[Guard], patch: str, where: str) -> Iterator[Finding]:
    for guard, file, number in violations(guards, patch):
        message = (
            f"this line{where} breaks {guard.slug}: {' '.join(guard.rule.split())} "
            f"Why: {' '.join(guard.why.split()) or 'not recorded.'} "
            f"To keep the line, name {guard.slug} in a comment on it."
        )
        yield Finding("error", "guard", message, file.path, number)


def violations(guards: list[Guard], patch: str) -> Iterator[tuple[Guard, FilePatch, int]]:
    """Yield each added line of a patch that a guard forbids."""
    for file in _file_patches(patch):
        for guard in guards:
            if file.added and guard.covers(file.path):
                for number in guard.offending(file.added, file.removed):
                    yield guard, file, number


def _file_patches(patch: str) -> Iterator[FilePatch]:
    for text in re.split(r"(?m)^diff --git ", patch)[1:]:
        file, number = FilePatch(), None
        for line in text.split("\n"):
            if hunk := re.match(r"@@ \S+ \+(\d+)", line):
                number = int(hunk[1])
            elif number is None:
                file.path = _unquoted(line[4:]) if line.startswith("+++ ") else file.path
            elif line.startswith("+"):
                file.added[number] = line[1:].removesuffix("\r")
                number += 1
            elif line.startswith("-"):
                file.removed.append(line[1:].removesuffix("\r"))
        yield file


def _unquoted(name: str) -> str:
    name = name.removesuffix("\t")
    if not name.startswith('"'):
        return name
    escaped = codecs.decode(os.fsencode(name[1:-1]), "unicode_escape")
    return os.fsdecode(escaped.encode("latin-1"))


def _is_amending(project: Project) -> bool:
    """Git does not tell a hook about `--amend`, but it hands over the old commit's author date."""
    given = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@").partition(" ")[0]
    if not given or given != project.git.ask("log", "-1", "--no-show-signature", "--format=%at"):
        return False
    process = str(os.getppid())
    while os.path.isdir(f"/proc/{process}"):  # two commits can share a second, so look if we can
        argv = (files.read_bytes(f"/proc/{process}/cmdline") or b"").split(b"\0")
        if os.path.basename(argv[0]) == b"git":
            return b"--amend" in argv
        status = files.read_bytes(f"/proc/{process}/stat") or b") S 0"
        process = status.rpartition(b")")[2].split()[1].decode()
    return int(given) < time.time() - 2
