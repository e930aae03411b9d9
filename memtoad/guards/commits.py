"""Applying guards to the agent's commits, however their lines were written."""

from __future__ import annotations

from collections.abc import Collection

from memtoad.diary import access
from memtoad.guards import in_force, wording
from memtoad.guards.guard import Guard
from memtoad.guards.lines import Violation
from memtoad.project import Project

_QUOTED_GUARDS = 2  # the host cuts a long message short
_QUOTED_LINES = 5  # for each of them
_COMPARISONS = 200  # of a guard with a path, which take as long as asking git for the lines


def guards_on(project: Project, paths: Collection[str]) -> list[Guard]:
    """Return the guards that may watch any of the files. Without one, no lines need be read."""
    if not paths:
        return []
    access.prepare(project)
    guards = [Guard(**stored) for stored in in_force.on_lines(project)]
    if len(guards) * len(paths) > _COMPARISONS:
        return guards
    return [guard for guard in guards if any(map(guard.covers, paths))]


def describe(found: list[Violation]) -> str:
    """List the lines under the rule that they break, and say what may be done."""
    by_guard: dict[Guard, list[Violation]] = {}
    for violation in found:
        by_guard.setdefault(violation.guard, []).append(violation)
    lines = []
    unquoted = len(found)
    for guard in list(by_guard)[:_QUOTED_GUARDS]:
        for violation in by_guard[guard][:_QUOTED_LINES]:
            text = violation.text[: wording.TEXT_LENGTH]
            lines.append(f"{violation.path}:{violation.line}: `{text}` breaks {guard.slug}.")
            unquoted -= 1
        lines.append(wording.rule_and_reason(guard))
    if unquoted:
        lines.append(f"There are {unquoted} more.")
    lines.append("Follow the rule. For a true exception, name the slug in a comment on the line.")
    return "\n".join(lines)
