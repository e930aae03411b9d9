"""What a range or the staged commit does to the guards, and the exceptions that it makes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memtoad.diary import committed
from memtoad.diary.committed import Reading
from memtoad.diary.guard_losses import GuardLoss, guard_losses
from memtoad.diary.store import Diary
from memtoad.findings import Finding, Level
from memtoad.gate import rule
from memtoad.gate.bracket import concludes_operation
from memtoad.gate.check import commits, forbidden
from memtoad.gate.check.commits import Commit, Range
from memtoad.gate.check.forbidden import Diaries, guard_finding
from memtoad.guards import patches
from memtoad.guards.guard import TEXT_LENGTH, Budget, Guard
from memtoad.guards.lines import Violation
from memtoad.project import USUAL_FILES, Project
from memtoad.text.lines import one_line

# Anywhere in a message, since a squash indents it, puts it in a list or wraps its line.
_DROP_TAG = r"(?i)\[drop\s+guard\s([^\[\]]+)\]"


class Waiver(NamedTuple):
    """One exception to the rules. `text` is the commit's subject, or the line."""

    kind: Literal["diary_skipped", "replayed", "guard_dropped", "line_exempt"]
    text: str
    commit: str = ""
    slug: str = ""
    file: str = ""
    line: int = 0

    def finding(self) -> Finding:
        """Return it as `check` lists it."""
        what = {
            "diary_skipped": f"this commit waives the diary with {rule.SKIP_PHRASE}",
            "replayed": "this commit replays others, and so needs no diary update",
            "guard_dropped": f"this commit drops the guard {self.slug} on purpose",
            "line_exempt": f"this line is exempt from {self.slug}, which it names",
        }[self.kind]
        level: Level = "warning" if self.kind == "guard_dropped" else "note"
        message = f"{what}: {one_line(self.text, TEXT_LENGTH)}"
        place = self.file or self.commit[:10]
        return Finding(level, self.kind, message, place, self.line, self.slug)


class Review(NamedTuple):
    """What `check --range` and `diff` both know of a range."""

    before: Reading  # at the merge base
    after: Reading
    commits: list[Commit]
    losses: list[GuardLoss]
    waivers: list[Waiver]
    guards: list[Guard]  # those that judged the lines, and will outlast the merge
    findings: list[Finding]  # about the lines, and the tags that are meant to let them in


def review_range(
    project: Project, span: Range, budget: Budget, on_disk: Sequence[str] = ()
) -> Review:
    """Judge the lines that a range adds and keeps by the guards of both its ends."""
    after = committed.at_revision(project, span.end, on_disk=on_disk)
    before = target = _diary_before(project, span.base, span.end, after.diary, on_disk)
    if span.start != span.base:
        target = _diary_before(project, span.start, span.end, after.diary, on_disk)
    diaries = Diaries(before.diary, target.diary, after.diary)
    own = forbidden.own_guards(diaries)
    # Only guards need the renames, and a partial clone fetches files to find them.
    renames = _renamed_files(project, span.base, span.end) if own else {}
    losses = guard_losses(diaries.base, diaries.end, renames)

    made = commits.commits_of(project.git, span)
    drops, idle_tags = _read_tags(made, losses)
    dropped = {drop.slug for drop in drops}
    weakened = forbidden.droppable(losses, diaries.target)
    of_target = forbidden.target_guards(diaries)
    theirs = [guard for guard in of_target if weakened.get(guard.slug) not in dropped]

    changed = patches.of_commit(project.git, f"{span.base}..{span.end}") if own or theirs else []
    by_own = forbidden.judge(own, changed, budget)
    moved = _renamed_files(project, span.base, span.start) if theirs else {}
    by_theirs = forbidden.judge_for_target(theirs, changed, budget, by_own, moved)

    findings = commits.blamed(project.git, span, by_own.broken, {})
    ways_out = {guard.slug: _way_past(guard, weakened.get(guard.slug)) for guard in theirs}
    findings += commits.blamed(project.git, span, by_theirs.broken, ways_out)
    waivers = drops + _exempt(by_own.exempt + by_theirs.exempt) + _skipped(made)
    lasting = own + [guard for guard in theirs if guard.slug not in weakened]
    return Review(before, after, made, losses, waivers, lasting, findings + idle_tags)


def _diary_before(
    project: Project, commit: str, end: str, after: Diary, on_disk: Sequence[str]
) -> Reading:
    """Read a commit's diary. That of a project which has moved is known by its slugs."""
    in_place = committed.at_revision(project, commit, on_disk=on_disk)
    if any(name in in_place.held for name in in_place.diary.names.of_entries):
        return in_place
    readings = [in_place]  # it comes first, so that it wins when no slug is shared
    for prefix in _vacated_folders(project, commit, end):
        readings.append(committed.at_revision(project, commit, on_disk=on_disk, prefix=prefix))
    return max(readings, key=lambda reading: len(reading.diary.by_key.keys() & after.by_key.keys()))


def _vacated_folders(project: Project, old: str, new: str) -> list[str]:
    """Return the prefix of each project in the repository whose entry files only `old` has."""
    options = ("-r", "--name-only", "--no-renames", "--diff-filter=D")
    prefixes = set()
    for path in project.git.paths("diff-tree", *options, old, new, "--", ":/"):
        for name in (*project.diary.of_entries, *USUAL_FILES.of_entries):
            if f"/{path}".endswith(f"/{name}"):
                prefixes.add(path.removesuffix(name))
    return sorted(prefixes)


def _renamed_files(project: Project, old: str, new: str) -> dict[str, str]:
    """Map the old path of each file that moves within the project to its new one."""
    options = ("-r", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", "--relative")
    fields = project.git.paths("diff-tree", *options, old, new, "--")
    return dict(zip(fields[1::3], fields[2::3]))  # a score comes before each pair


def review_staged(
    project: Project, staged: Diary, own: list[Guard], budget: Budget
) -> list[Finding]:
    """Judge the index as a range of one commit. An amend answers only for what it brings in."""
    if concludes_operation(project):
        return []
    parent = project.git.commit_id("HEAD") or project.git.empty_tree()
    held = committed.at_revision(project, parent).diary
    if all(held.texts.get(name) == staged.texts.get(name) for name in staged.names.of_entries):
        held = staged  # most commits change no entry, and this spares them a second parse
    diaries = Diaries(held, held, staged)
    losses = guard_losses(held, staged, {})
    findings = [loss_finding(loss, "this commit") for loss in losses]
    weakened = forbidden.droppable(losses, held)
    theirs = [guard for guard in forbidden.target_guards(diaries) if guard.slug in weakened]
    changed = patches.staged(project.git, parent) if own or theirs else []
    by_own = forbidden.judge(own, changed, budget)
    findings += [guard_finding(line, "this line") for line in by_own.broken]
    for line in forbidden.judge_for_target(theirs, changed, budget, by_own, {}).broken:
        # A git hook cannot see the message, which may well have the tag.
        way_out = (
            f"This commit weakens the guard, so CI needs {_tag(line.guard.slug)} in its message."
        )
        findings.append(guard_finding(line, "this line", way_out)._replace(level="warning"))
    return findings + [waiver.finding() for waiver in _exempt(by_own.exempt)]


def loss_finding(loss: GuardLoss, change: str) -> Finding:
    """Warn of a weakened guard, at its entry."""
    line = loss.after.line if loss.after else 0
    file = (loss.after or loss.before).file
    message = f"{loss.describe()} in {change}. Make sure that this is meant."
    return Finding("warning", "guard_weakened", message, file, line, loss.before.slug)


def _tag(slug: str) -> str:
    return f"[drop guard {slug}]"


def _way_past(guard: Guard, weakened_slug: str | None) -> str:
    """Say how to keep a line that only the target forbids."""
    if weakened_slug:
        return (
            "This range weakens the guard. If that is meant, put "
            f"{_tag(weakened_slug)} in a commit's message; an empty commit will do."
        )
    return (
        f"The base branch has this guard. To keep the line, name {guard.slug} in a comment on it."
    )


def _read_tags(made: list[Commit], losses: list[GuardLoss]) -> tuple[list[Waiver], list[Finding]]:
    """Return the guards that are dropped on purpose, and a note for each tag that drops none."""
    tagged = {}
    for commit in made:
        for name in re.findall(_DROP_TAG, commit.message):
            tagged[one_line(name).strip("`").casefold()] = commit
    weakened = {loss.before.key: loss.before.slug for loss in losses}
    drops = []
    idle = []
    for key, commit in tagged.items():
        if key in weakened:
            drops.append(Waiver("guard_dropped", commit.subject, commit.id, weakened[key]))
        else:
            message = f"{_tag(key)} drops nothing, since the range weakens no guard of that name."
            idle.append(Finding("note", "idle_tag", message, commit.id[:10]))
    return drops, idle


def _exempt(lines: list[Violation]) -> list[Waiver]:
    return [
        Waiver("line_exempt", line.text, slug=line.guard.slug, file=line.path, line=line.line)
        for line in lines
    ]


def _skipped(made: list[Commit]) -> list[Waiver]:
    waivers = []
    for commit in made:
        if commit.is_merge:  # the rule never applies to one
            continue
        if rule.has_skip_phrase(commit.message):
            waivers.append(Waiver("diary_skipped", commit.subject, commit.id))
        elif rule.is_replay(commit.message):
            waivers.append(Waiver("replayed", commit.subject, commit.id))
    return waivers
