"""Applying `Forbid` patterns to the lines that an edit or a commit adds."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable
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
    """An added line that a guard forbids."""

    guard: Guard
    path: str
    line: int
    text: str


class _Line(NamedTuple):
    path: str
    number: int  # 0 for a removed line
    text: str


def violations(
    guards: list[Guard], patches: Iterable[FilePatch], budget: Budget
) -> list[Violation]:
    """Return a change's added lines that match, unless they only move or touch up an old match.

    A guard that could not judge them all is left with a `problem`.
    """
    changed = list(patches)
    with budget.running():
        watched = {guard: _watched(guard, changed, budget) for guard in guards}
        added = {guard: _added_texts(guard, watched[guard]) for guard in guards}
        suspects = {}
        for guard, answers in matches(added, budget).items():
            if not any(answers.values()):  # the usual case, which needs no look at each line
                continue
            if matching := _matching_lines(guard, watched[guard], answers):
                suspects[guard] = matching
        removed = {guard: _removed_lines(guard, watched[guard]) for guard in suspects}
        found = []
        for guard, answers in matches(_texts(removed), budget).items():
            # An old line that there was no time for may have matched.
            old = [line for line in removed[guard] if answers.get(line.text, True)]
            found += _unexcused(guard, suspects[guard], old, budget)
    return sorted(found, key=lambda violation: (violation.path, violation.line))


def _watched(guard: Guard, changed: list[FilePatch], budget: Budget) -> list[FilePatch]:
    if not budget.left():
        guard.run_out_of_time()
        return []
    return [patch for patch in changed if guard.covers(patch.path)]


def _added_texts(guard: Guard, changed: list[FilePatch]) -> list[str]:
    texts: list[str] = []
    for patch in changed:
        texts += patch.added.values()
    if not guard.is_named_in("\n".join(texts)):  # it rarely is, and this spares a look at each
        return texts
    return [text for text in texts if not guard.is_named_in(text)]


def _matching_lines(
    guard: Guard, changed: list[FilePatch], answers: dict[str, bool]
) -> list[_Line]:
    lines = []
    for patch in changed:
        for number, text in patch.added.items():
            # Guards with the same pattern share their answers, but not their exceptions.
            if answers.get(text) and not guard.is_named_in(text):
                lines.append(_Line(patch.path, number, text))
    return lines


def _removed_lines(guard: Guard, changed: list[FilePatch]) -> list[_Line]:
    lines = []
    for patch in changed:
        lines += [_Line(patch.path, 0, text) for text in patch.removed]
    return [line for line in lines if not guard.is_named_in(line.text)]


def _texts(lines: dict[Guard, list[_Line]]) -> dict[Guard, list[str]]:
    texts = {}
    for guard, its_lines in lines.items():
        texts[guard] = [line.text for line in its_lines]
    return texts


def _unexcused(guard: Guard, new: list[_Line], old: list[_Line], budget: Budget) -> list[Violation]:
    """One old line excuses one new line: itself in any file, or a like one in its own file."""
    spare = Counter(line.text.strip() for line in old)
    not_moved = []
    for line in new:
        text = line.text.strip()
        if spare[text]:
            spare[text] -= 1
        else:
            not_moved.append(Violation(guard, line.path, line.number, text))

    spare_by_file: dict[str, list[str]] = {}
    for line in old:
        text = line.text.strip()
        if spare[text]:
            spare[text] -= 1
            spare_by_file.setdefault(line.path, []).append(text)

    found = []
    for violation in not_moved:
        candidates = spare_by_file.get(violation.path)
        if not candidates:
            found.append(violation)
        elif not budget.left():
            guard.run_out_of_time()
        elif (earlier := _earlier_form(violation.text, candidates)) is None:
            found.append(violation)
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
    if found:
        count_entries(project, "fired", [found[0].guard.slug])
        return reply._replace(denial=_denial(found[0]))
    return reply


def _denial(violation: Violation) -> str:
    guard = violation.guard
    return (
        f"Memtoad: this edit of {violation.path} was not made. "
        f"The line `{violation.text[:TEXT_LENGTH]}` breaks {guard.slug}.\n"
        f"{rule_and_reason(guard)}\n"
        f"Follow the rule. For a true exception, name {guard.slug} in a comment on it."
    )


def _patch_of(file: FileUse, name: str) -> FilePatch:
    """Play the edit on the file's text, so that patterns see whole lines."""
    data = files.read_bytes(file.moved_from or file.path) or b""
    before = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if file.action == "write":
        return patches.between(name, before, file.content)
    if file.action == "write_cell":
        return patches.between(name, _cell_source(before, file.cell), file.content)
    after = before
    for old, new, everywhere in file.replacements:
        if old not in after:  # the host matches more loosely than this, so judge the snippet alone
            before += f"\n{old}"
            after += f"\n{new}"
        elif everywhere and old:
            after = after.replace(old, new)
        else:
            after = after.replace(old, new, 1)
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
        lines.append(f"There are {unquoted} more.")
    lines.append("Follow the rule. For a true exception, name the slug in a comment on the line.")
    return "\n".join(lines)
