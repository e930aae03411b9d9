"""Applying guards to the lines that a change adds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memtoad.guards.guard import Guard, matches
from memtoad.guards.patches import FilePatch
from memtoad.guards.timed_search import Budget

_COMMENT_STARTS = ("#", "/", "-", "<")
_SIMILARITY = 0.75  # from here on, a line counts as an old one that was touched up
# Comparing is quadratic, so it looks at only so many old lines, and so much of each.
_COMPARED_LINES = 50
_COMPARED_LENGTH = 200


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
