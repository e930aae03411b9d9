"""Applying guards to an edit that the agent is about to make."""

from __future__ import annotations

import json

from memtoad import files
from memtoad.diary.model import Entry
from memtoad.guards import patches
from memtoad.guards.guard import Violation, active_guards
from memtoad.guards.patches import FilePatch
from memtoad.hosts.messages import SILENCE, FileUse, Reply
from memtoad.recall.shown import Shown

# How much a denial quotes.
_LINE_LENGTH = 200
_FIELD_LENGTH = 1500


def judge_edit(shown: Shown, file: FileUse, name: str, entries: list[Entry]) -> Reply:
    """Return a denial, a notice of broken patterns, or nothing."""
    patch = _patch_of(file, name)
    reply = SILENCE
    for guard in active_guards(entries):
        # A pattern that ran away once is not given another second on every edit.
        broken = f"broken {guard.pattern}"
        if not guard.covers(name) or broken in shown:
            continue
        if found := guard.offending(patch):
            return Reply(denial=_denial(found[0]))
        if guard.problem and shown.add_new([broken]):
            reply = Reply(notice=f"Memtoad: {guard.complaint()}")
    return reply


def _denial(violation: Violation) -> str:
    guard = violation.guard
    return (
        f"Memtoad: this edit of {violation.path} was not made. "
        f"The line `{violation.text[:_LINE_LENGTH]}` breaks {guard.slug}.\n"
        f"Rule: {guard.rule[:_FIELD_LENGTH]}\n"
        f"Why: {guard.why[:_FIELD_LENGTH] or 'not recorded.'}\n"
        f"Follow the rule. For a true exception, name {guard.slug} in a comment on it."
    )


def _patch_of(file: FileUse, name: str) -> FilePatch:
    """Play the edit on the file's text, so that patterns see whole lines."""
    data = files.read_bytes(file.path) or b""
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
