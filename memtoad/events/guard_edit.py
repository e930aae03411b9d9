"""Applying guards to an edit that the agent is about to make."""

from __future__ import annotations

from memtoad import files
from memtoad.events.shown import Shown
from memtoad.gate.guards import Guard, changed_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memtoad.events import Event

_QUOTED = 1500


def judge_edit(event: Event, file: str, name: str, entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Return a denial, a notice of broken patterns, or nothing."""
    before = (files.read_bytes(file) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    added, removed = changed_lines(*_versions(event.tool_input, before))
    guards = [
        Guard(e["slug"], e["applies_to"], e["forbid"], e["statement"], e["why"]) for e in entries
    ]
    shown, reply = Shown(event), {}
    for guard in guards:
        # A pattern that ran away once is not given another second on every edit.
        if not guard.covers(name) or f"broken {guard.pattern}" in shown:
            continue
        if numbers := guard.offending(added, removed):
            return event.denial(
                f"Memtoad: this edit of {name} was not made. The line "
                f"`{added[numbers[0]].strip()[:200]}` breaks {guard.slug}.\n"
                f"Rule: {guard.rule[:_QUOTED]}\nWhy: {guard.why[:_QUOTED] or 'not recorded.'}\n"
                f"Follow the rule. For a true exception, name {guard.slug} in a comment on it."
            )
        if guard.problem and shown.add_new([f"broken {guard.pattern}"]):
            reply = {"systemMessage": f"Memtoad: {guard.complaint()}"}
    return reply


def _versions(tool_input: dict[str, Any], before: str) -> tuple[str, str]:
    """Return the text before and after, so that patterns see whole lines."""
    if isinstance(tool_input.get("content"), str):
        return before, tool_input["content"]
    if isinstance(tool_input.get("new_source"), str):
        deleting = tool_input.get("edit_mode") == "delete"
        return _cell(before, tool_input.get("cell_id")), "" if deleting else tool_input[
            "new_source"
        ]
    edits = tool_input.get("edits")
    after = before
    for edit in edits if isinstance(edits, list) else [tool_input]:
        old, new = (
            edit.get(key) if isinstance(edit, dict) else None
            for key in ("old_string", "new_string")
        )
        if isinstance(old, str) and isinstance(new, str):
            if old in after:
                after = after.replace(old, new, -1 if edit.get("replace_all") and old else 1)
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
