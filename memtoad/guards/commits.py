"""Applying guards to the agent's commits, however their lines were written."""

from __future__ import annotations

from memtoad.guards import wording
from memtoad.guards.guard import Guard, active_guards
from memtoad.guards.lines import Violation
from memtoad.project import Project
from memtoad.recall.index import Index, with_index

_QUOTED_GUARDS = 2  # the host cuts a long message short
_QUOTED_LINES = 5  # for each of them


def guards_of(project: Project) -> list[Guard]:
    """Return the project's guards on lines."""

    def look_up(index: Index) -> list[Guard]:
        return active_guards(map(index.entry, index.active_guards()))

    return with_index(project, look_up)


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
