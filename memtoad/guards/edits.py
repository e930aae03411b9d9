"""Applying guards to an edit that the agent is about to make."""

from __future__ import annotations

from memtoad import files
from memtoad.diary.model import Entry
from memtoad.guards.guard import Guard, changed_lines
from memtoad.hosts.messages import SILENCE, FileUse, Reply
from memtoad.recall.shown import Shown

_QUOTED = 1500


def judge_edit(shown: Shown, file: FileUse, name: str, entries: list[Entry]) -> Reply:
    """Return a denial, a notice of broken patterns, or nothing."""
    before = (
        (files.read_bytes(file.path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    )
    added, removed = changed_lines(*_versions(file, before))
    guards = [Guard(e.slug, e.applies_to, e.forbid, e.statement, e.why) for e in entries]
    reply = SILENCE
    for guard in guards:
        # A pattern that ran away once is not given another second on every edit.
        if not guard.covers(name) or f"broken {guard.pattern}" in shown:
            continue
        if numbers := guard.offending(added, removed):
            return Reply(
                denial=f"Memtoad: this edit of {name} was not made. The line "
                f"`{added[numbers[0]].strip()[:200]}` breaks {guard.slug}.\n"
                f"Rule: {guard.rule[:_QUOTED]}\nWhy: {guard.why[:_QUOTED] or 'not recorded.'}\n"
                f"Follow the rule. For a true exception, name {guard.slug} in a comment on it."
            )
        if guard.problem and shown.add_new([f"broken {guard.pattern}"]):
            reply = Reply(notice=f"Memtoad: {guard.complaint()}")
    return reply


def _versions(file: FileUse, before: str) -> tuple[str, str]:
    """Return the text before and after, so that patterns see whole lines."""
    if file.action == "write":
        return before, file.content
    if file.action == "write_cell":
        return _cell(before, file.cell), file.content
    after = before
    for old, new, everywhere in file.replacements:
        if old in after:
            after = after.replace(old, new, -1 if everywhere and old else 1)
        else:  # the host matches more loosely than this, so judge the snippet by itself
            before, after = f"{before}\n{old}", f"{after}\n{new}"
    return before, after


def _cell(notebook: str, cell_id: object) -> str:
    """Return a notebook cell's source, or all cells' when it cannot be told which is meant."""
    import json

    try:
        cells = json.loads(notebook)["cells"]
        meant = [cell for cell in cells if cell.get("id") == cell_id] or cells
        return "\n".join("".join(cell["source"]) for cell in meant)
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
