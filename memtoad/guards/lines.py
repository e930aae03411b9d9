"""Applying `Forbid` patterns to the lines that an edit or a commit adds."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from memtoad import files
from memtoad.counts import count_entries
from memtoad.diary import access
from memtoad.diary.model import Entry
from memtoad.guards import in_force, patches
from memtoad.guards.guard import (
    TEXT_LENGTH,
    Budget,
    Guard,
    active_guards,
    complaints,
    matches,
    rule_and_reason,
)
from memtoad.guards.patches import FilePatch
from memtoad.hosts.messages import FileUse, Reply
from memtoad.project import Project
from memtoad.session_facts import SessionFacts

_COMMENT_STARTS = ("#", "/", "-", "<")
_SIMILARITY = 0.75  # from here on, a line counts as an old one that was touched up
# Comparing is quadratic, so it looks at only so many old lines, and so much of each.
_COMPARED_LINES = 50
_COMPARED_LENGTH = 200

_QUOTED_GUARDS = 2  # the host cuts a long message short
_QUOTED_LINES = 5  # for each of them
_COMPARISONS = 200  # of a guard with a path, which take as long as asking git for the lines


class Violation(NamedTuple):
    """A line that a guard forbids."""

    guard: Guard
    path: str
    line: int
    text: str


def violations(guards: list[Guard], changed: list[FilePatch], budget: Budget) -> list[Violation]:
    """Return a change's added lines that match, unless they only move or touch up an old match.

    A guard that could not judge them all is left with a `problem`.
    """
    with budget.running():
        watched = {guard: _watched(guard, changed, budget) for guard in guards}
        added = {guard: _added_texts(watched[guard]) for guard in guards}
        suspects = {}
        for guard, answers in matches(added, budget).items():
            # Usually nothing matches, which needs no look at each line.
            if any(answers.values()) and (new := _new_matches(guard, watched[guard], answers)):
                suspects[guard] = new
        removed = {guard: _removed_texts(watched[guard]) for guard in suspects}
        found = []
        for guard, answers in matches(removed, budget).items():
            old = _old_matches(guard, watched[guard], answers)
            found += _unexcused(guard, suspects[guard], old, budget)
    return sorted(found, key=lambda violation: (violation.path, violation.line))


def _watched(guard: Guard, changed: list[FilePatch], budget: Budget) -> list[FilePatch]:
    if not budget.left():
        guard.run_out_of_time()
        return []
    return [patch for patch in changed if guard.covers(patch.path)]


def _added_texts(changed: list[FilePatch]) -> list[str]:
    return [text for patch in changed for text in patch.added.values()]


def _removed_texts(changed: list[FilePatch]) -> list[str]:
    return [text for patch in changed for text in patch.removed]


def _new_matches(
    guard: Guard, changed: list[FilePatch], answers: dict[str, bool]
) -> list[Violation]:
    found = []
    for patch in changed:
        for number, text in patch.added.items():
            if answers.get(text) and not guard.is_named_in(text):
                found.append(Violation(guard, patch.path, number, text.strip()))
    return found


def _old_matches(
    guard: Guard, changed: list[FilePatch], answers: dict[str, bool]
) -> list[Violation]:
    found = []
    for patch in changed:
        for text in patch.removed:
            # An old line that there was no time for may have matched.
            if answers.get(text, True) and not guard.is_named_in(text):
                found.append(Violation(guard, patch.path, 0, text.strip()))
    return found


def _unexcused(
    guard: Guard, new: list[Violation], old: list[Violation], budget: Budget
) -> list[Violation]:
    """One old line excuses one new line: itself in any file, or a like one in its own file."""
    spare = Counter(line.text for line in old)
    not_moved = []
    for line in new:
        if spare[line.text]:
            spare[line.text] -= 1
        else:
            not_moved.append(line)

    spare_by_file: dict[str, list[str]] = {}
    for line in old:
        if spare[line.text]:
            spare[line.text] -= 1
            spare_by_file.setdefault(line.path, []).append(line.text)

    found = []
    for line in not_moved:
        candidates = spare_by_file.get(line.path)
        if not candidates:
            found.append(line)
        elif not budget.left():
            guard.run_out_of_time()
        elif (earlier := _earlier_form(line.text, candidates)) is None:
            found.append(line)
        else:
            candidates.remove(earlier)
    return found


def _earlier_form(line: str, old_lines: list[str]) -> str | None:
    """Return the old line that `line` adds a comment to, or closely resembles."""
    compared = old_lines[:_COMPARED_LINES]
    for old in compared:
        if line.startswith(old) and line[len(old) :].lstrip().startswith(_COMMENT_STARTS):
            return old
    import difflib  # it costs a tenth of an interpreter start or more, and few edits come here

    starts = [old[:_COMPARED_LENGTH] for old in compared]
    closest = difflib.get_close_matches(line[:_COMPARED_LENGTH], starts, n=1, cutoff=_SIMILARITY)
    if not closest:
        return None
    return compared[starts.index(closest[0])]


def judge_edit(
    project: Project, shown: SessionFacts, file: FileUse, name: str, entries: list[Entry]
) -> Reply:
    """Return a denial, word of the patterns that were skipped, both or nothing."""
    guards = active_guards(entries)
    found = violations(guards, [_patch_of(file, name)], Budget())
    reply = complaints(shown, guards)
    if not found:
        return reply
    guard, _, _, text = found[0]
    count_entries(project, "fired", [guard.slug])
    return reply._replace(
        denial=f"Memtoad: this edit of {name} was not made. "
        f"The line `{text[:TEXT_LENGTH]}` breaks {guard.slug}.\n{rule_and_reason(guard)}\n"
        f"Follow the rule. For a true exception, name {guard.slug} in a comment on it."
    )


def _patch_of(file: FileUse, name: str) -> FilePatch:
    """Play the edit on the file's text, so that patterns see whole lines."""
    before = files.read_loosely(file.moved_from or file.path)
    if file.action == "write_cell":
        before = _cell_source(before, file.cell)
    after, loose = file.applied_to(before)
    for piece in loose:  # the host may yet find it, so judge the snippet alone
        before += f"\n{piece.old}"
        after += f"\n{piece.new}"
    return patches.between(name, before, after)


def _cell_source(notebook: str, cell_id: str) -> str:
    """Return a notebook cell's source, or all cells' when it cannot be told which is meant."""
    try:
        cells = json.loads(notebook)["cells"]
        meant = [cell for cell in cells if cell.get("id") == cell_id] or cells
        return "\n".join("".join(cell["source"]) for cell in meant)
    except (ValueError, LookupError, TypeError, AttributeError):  # it is not a notebook
        return ""


def guards_on(project: Project, paths: Collection[str]) -> list[Guard]:
    """Return the guards that may watch any of the files. Without one, no lines need be read."""
    if not paths:
        return []
    access.prepare(project)
    guards = [Guard(**stored) for stored in in_force.on_lines(project)]
    if len(guards) * len(paths) > _COMPARISONS:
        return guards
    return [guard for guard in guards if any(map(guard.covers, paths))]


def describe_violations(found: list[Violation]) -> str:
    """List the lines under the rule that they break, and say what may be done."""
    by_guard: dict[Guard, list[Violation]] = {}
    for violation in found:
        by_guard.setdefault(violation.guard, []).append(violation)
    lines = []
    unquoted = len(found)
    for guard in list(by_guard)[:_QUOTED_GUARDS]:
        for violation in by_guard[guard][:_QUOTED_LINES]:
            text = violation.text[:TEXT_LENGTH]
            lines.append(f"{violation.path}:{violation.line}: `{text}` breaks {guard.slug}.")
            unquoted -= 1
        lines.append(rule_and_reason(guard))
    if unquoted:
        lines.append(f"And {unquoted} more.")
    lines.append("Follow the rule. For a true exception, name the slug in a comment on the line.")
    return "\n".join(lines)
