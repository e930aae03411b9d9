"""The forbidden lines of a change, by the guards of every diary that has a say in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from memtoad.diary.guard_losses import GuardLoss, counterpart
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import Violation, violations
from memtoad.guards.patches import FilePatch
from memtoad.text.lines import one_line


class Diaries(NamedTuple):
    """The diary where a change began, where it is to be merged, and as the change leaves it."""

    base: Diary
    target: Diary
    end: Diary


class Verdict(NamedTuple):
    """The added lines that match a guard."""

    broken: list[Violation]
    exempt: list[Violation]  # because they name the slug


class _Unconditional(Guard):
    """A guard that makes no exception, and so finds the lines that rely on one."""

    def is_named_in(self, _text: str) -> bool:
        return False


def own_guards(diaries: Diaries) -> list[Guard]:
    """Return the end's guards, but none that it only carries while the target has changed it."""
    guards = []
    for entry in diaries.end.entries:
        if _reach(entry) and not _is_outdated(entry, diaries):
            guards.append(_guard(entry, counterpart(entry, diaries.target)))
    return guards


def target_guards(diaries: Diaries) -> list[Guard]:
    """Return the target's guards that the end lacks, or has in another form."""
    guards = []
    for entry in diaries.target.entries:
        if not _reach(entry):
            continue
        twin = counterpart(entry, diaries.end)
        if not twin or _reach(twin) != _reach(entry) or _is_outdated(twin, diaries):
            guards.append(_guard(entry, twin))
    return guards


def droppable(losses: list[GuardLoss], target: Diary) -> dict[str, str]:
    """Map the target's slug for each guard on lines that a change weakens to the base's slug."""
    slugs = {}
    for loss in losses:
        entry = counterpart(loss.before, target)
        if entry and _reach(loss.before) != _reach(loss.after):
            slugs[entry.slug] = loss.before.slug
    return slugs


def _reach(entry: Entry | None) -> tuple[str, list[str]] | None:
    """Return all that decides which lines an entry forbids."""
    if entry and entry.is_active and entry.forbid:
        return entry.forbid, entry.applies_to
    return None


def _is_outdated(entry: Entry, diaries: Diaries) -> bool:
    is_carried = _reach(counterpart(entry, diaries.base)) == _reach(entry)
    return is_carried and _reach(counterpart(entry, diaries.target)) != _reach(entry)


def _guard(entry: Entry, twin: Entry | None) -> Guard:
    """Either side may have renamed the entry, so a line may name it as the other side does."""
    guard = Guard.of(entry)
    if twin and twin.slug != entry.slug:
        guard.former_slugs = [*guard.former_slugs, twin.slug]
    return guard


def judge(guards: list[Guard], changed: list[FilePatch], budget: Budget) -> Verdict:
    """Apply guards to a change."""
    broken = violations(guards, changed, budget)
    added = "\n".join(text for patch in changed for text in patch.added.values())
    named: dict[Guard, Guard] = {}
    for guard in guards:
        if guard.is_named_in(added):
            named[_Unconditional(guard.slug, guard.applies_to, guard.pattern)] = guard
    matching = violations(list(named), changed, budget)
    return Verdict(broken, [line for line in matching if named[line.guard].is_named_in(line.text)])


def judge_for_target(
    guards: list[Guard],
    changed: list[FilePatch],
    budget: Budget,
    own: Verdict,
    renames: Mapping[str, str],
) -> Verdict:
    """Add what only the target's guards find. They know a file by the name that it has there."""
    at_target = [patch._replace(path=renames.get(patch.path, patch.path)) for patch in changed]
    at_end = {there.path: here.path for there, here in zip(at_target, changed)}

    def new(found: list[Violation], known: list[Violation]) -> list[Violation]:
        places = {(line.guard.slug, line.path, line.line) for line in known}
        found = [line._replace(path=at_end[line.path]) for line in found]
        return [line for line in found if (line.guard.slug, line.path, line.line) not in places]

    broken, exempt = judge(guards, at_target, budget)
    return Verdict(new(broken, own.broken), new(exempt, own.exempt))


def guard_finding(violation: Violation, which_line: str, way_out: str = "") -> Finding:
    """Quote the rule, its reason and the way out."""
    guard = violation.guard
    way_out = way_out or f"To keep the line, name {guard.slug} in a comment on it."
    message = (
        f"{which_line} breaks {guard.slug}: {one_line(guard.rule)} "
        f"Why: {one_line(guard.why) or 'not recorded.'} {way_out}"
    )
    return Finding("error", "guard", message, violation.path, violation.line, subject=guard.slug)
