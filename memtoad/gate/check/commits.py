"""The commits that people and CI have judged: the rule on each, and which one added a line."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from memtoad.diary import committed
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.gate import remedy, rule
from memtoad.gate.bracket import concludes_operation, read_head
from memtoad.gate.check.forbidden import guard_finding
from memtoad.gate.ignored_diary import has_ignored_update, ignored_files
from memtoad.git import Git
from memtoad.guards import patches
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import Violation, violations
from memtoad.project import Project
from memtoad.text.lines import counted


class Range(NamedTuple):
    """What `end` has and `start` lacks. Its net change leads from `base` to `end`."""

    start: str
    end: str
    base: str


class Commit(NamedTuple):
    """One commit of a range."""

    id: str
    is_merge: bool
    message: str

    @property
    def subject(self) -> str:
        """The message's first line."""
        return self.message.partition("\n")[0]


def resolve_range(git: Git, revisions: str) -> Range:
    """Read `A..B` or `A...B`, in which a missing side stands for HEAD."""
    sides = [git.commit_id(side or "HEAD") for side in re.split(r"\.\.\.?", revisions, maxsplit=1)]
    if ".." in revisions and all(sides):
        start, end = sides
        if base := git.ask("merge-base", start, end):
            return Range(start, end, base)
        if not _is_shallow(git):  # the two histories are unrelated
            return Range(start, end, git.empty_tree())
    raise MemtoadError(
        "bad_range",
        f"'{revisions}' is not a range in this repository. Give one such as origin/main..HEAD; "
        "in CI, fetch the whole history first.",
    )


def _is_shallow(git: Git) -> bool:
    """Say whether the clone lacks its older commits."""
    return git.ask("rev-parse", "--is-shallow-repository") == "true"


def commits_of(git: Git, span: Range) -> list[Commit]:
    """List a range's commits, oldest first."""
    options = ("-z", "--no-show-signature", "--reverse", "--format=%H %P%n%B")
    commits = []
    for record in git.run("log", *options, f"{span.start}..{span.end}", "--").split("\0")[:-1]:
        ids, _, message = record.partition("\n")
        commit, *parents = ids.split()
        commits.append(Commit(commit, len(parents) > 1, message))
    return commits


def _line_origins(git: Git, path: str, *revisions: str) -> dict[int, str]:
    """Map each line's number to the commit that last changed more than its white space."""
    output = git.ask("blame", "--porcelain", "-w", "--ignore-revs-file=", *revisions, "--", path)
    headers = re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+)", output)
    return {int(number): commit for commit, number in headers}


def staged_rule(project: Project) -> list[Finding]:
    """Apply the rule to the commit that the index would make."""
    miss = _staged_miss(project)
    if miss is None:
        return []
    advice = f"Run {remedy.ways_to_update(project)}, then commit again."
    return _miss_findings(miss, "staged changes", advice)


def range_rule(project: Project, made: list[Commit], name: str) -> list[Finding]:
    """Apply the rule to each commit of a range, other than merges, reverts and cherry-picks."""
    git = project.git
    ignored = ignored_files(project, project.diary)
    findings = []
    unjudged = 0
    for commit, is_merge, message in made:
        if is_merge or rule.is_exempt_message(message):
            continue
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
    if unjudged:
        count = counted(unjudged, "code commit")
        message = (
            f"a range cannot see git-ignored files ({', '.join(ignored)}), so {count} "
            "without a tracked diary change went unjudged."
        )
        findings.append(Finding("note", "ignored_diary", message, name))
    return findings


def _is_amending(project: Project) -> bool:
    """Git tells its hook only the author date, which an amend takes from HEAD.

    A commit within the same second as the last one looks the same, and so shares its update.
    """
    given = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@").partition(" ")[0]  # `@SECONDS ZONE`
    if not given or not read_head(project):
        return False
    return given == project.git.ask("log", "-1", "--no-show-signature", "--format=%at")


def _staged_miss(project: Project) -> rule.Miss | None:
    if concludes_operation(project) or not project.has_diary():
        return None
    git = project.git
    amending = _is_amending(project)
    parent = git.commit_id("HEAD^" if amending else "HEAD") or git.empty_tree()
    changes: rule.Changes = git.staged_changes(parent)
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


def blamed(
    git: Git, span: Range, found: list[Violation], ways_out: Mapping[str, str]
) -> list[Finding]:
    """Report each line with the commit that added it. A slug may have a way out of its own."""
    origins = {}
    for path in {violation.path for violation in found}:
        origins[path] = _line_origins(git, path, f"{span.start}..{span.end}")
    findings = []
    for violation in found:
        commit = origins[violation.path].get(violation.line, span.end)
        way_out = ways_out.get(violation.guard.slug, "")
        findings.append(guard_finding(violation, f"this line in {commit[:10]}", way_out))
    return findings


def findings_since_guarded(
    git: Git, diary: Diary, guards: list[Guard], budget: Budget
) -> list[Finding]:
    """Judge, for each guard, the commits that came after it took its present form."""
    head = git.commit_id("HEAD")
    if not guards or not head:
        return []
    findings = []
    if _is_shallow(git):
        message = "the guards see only the fetched commits. In CI, fetch the whole history."
        findings.append(Finding("warning", "unchecked", message))
    history = git.run("rev-list", "--first-parent", head).split()
    ages = {commit: age for age, commit in enumerate(history)}
    origins = {name: _line_origins(git, name, "--first-parent") for name in diary.texts}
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
        found = violations(its_guards, patches.of_commit(git, f"{start}..{head}"), budget)
        findings += blamed(git, Range(start, head, start), found, {})
    return findings


def _defining_lines(entry: Entry) -> list[int]:
    """Return the heading's line, which holds the status, and those of the pattern and paths."""
    values = ["Forbid", entry.forbid, *entry.applies_to]
    numbers = [entry.line]
    for number, line in enumerate(entry.text.split("\n"), entry.line):
        if any(value in line for value in values):
            numbers.append(number)
    return numbers
