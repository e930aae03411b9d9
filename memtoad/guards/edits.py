"""Applying guards to an edit that the agent is about to make."""

from __future__ import annotations

import json

from memtoad import files
from memtoad.counts import count_entries
from memtoad.diary.model import Entry
from memtoad.guards import patches, wording
from memtoad.guards.guard import active_guards
from memtoad.guards.lines import Violation, violations
from memtoad.guards.patches import FilePatch
from memtoad.guards.timed_search import Budget
from memtoad.hosts.messages import FileUse, Reply
from memtoad.project import Project
from memtoad.session_facts import SessionFacts


def judge_edit(
    project: Project, shown: SessionFacts, file: FileUse, name: str, entries: list[Entry]
) -> Reply:
    """Return a denial, word of the patterns that were skipped, both or nothing."""
    guards = active_guards(entries)
    found = violations(guards, [_patch_of(file, name)], Budget())
    reply = wording.complaints(shown, guards)
    if found:
        count_entries(project, "fired", [found[0].guard.slug])
        return reply._replace(denial=_denial(found[0]))
    return reply


def _denial(violation: Violation) -> str:
    guard = violation.guard
    return (
        f"Memtoad: this edit of {violation.path} was not made. "
        f"The line `{violation.text[: wording.TEXT_LENGTH]}` breaks {guard.slug}.\n"
        f"{wording.rule_and_reason(guard)}\n"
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
