"""Memory that reaches the agent by itself: at the start, on prompts and files, and at the end."""

from __future__ import annotations

import os
import time

from memtoad.events.shown import Shown
from memtoad.project import DIARY_FILES, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memtoad.events import Event, Reply

_FILE_ENTRIES = 5
_CHECKPOINT_SECONDS = 30 * 60
_BEFORE_COMPACTION = (
    "Keep in the summary, each with its reason, every decision made and every lesson learned in "
    "this session that is not yet recorded in diary/, along with rejected options and open work."
)


def handle(event: Event) -> Reply:
    """Answer any of the events that the recall hook is registered for."""
    project = event.project()
    if project is None or not project.has_diary() or event.is_handled_by_project():
        return None
    handler = _HANDLERS.get(event.name)
    return handler(event, project) if handler else None


def _session_start(event: Event, project: Project) -> Reply:
    from memtoad.recall.brief import brief

    if event.text("source") not in ("resume", "fork"):
        Shown(event).clear()
    if project.config.recall == "off":
        return None
    return event.reply(additionalContext=brief(project, event.cwd).text)


def _prompt(event: Event, project: Project) -> Reply:
    prompt = event.text("prompt")
    if project.config.recall != "full" or not prompt.strip():
        return None
    from memtoad.recall import unprompted
    from memtoad.recall.index import with_index

    entries = with_index(project, lambda index: unprompted.for_prompt(index, prompt))
    return _surfaced(event, project, entries, "this request")


def _file(event: Event, project: Project) -> Reply:
    named = event.tool_input.get("file_path") or event.tool_input.get("notebook_path")
    if not isinstance(named, str) or "\0" in named:
        return None
    path = project.relative(os.path.join(event.cwd, named))
    editing, recalling = event.text("tool_name") != "Read", project.config.recall == "full"
    if not path or path in DIARY_FILES or not (editing or recalling):
        return None
    from memtoad.recall import unprompted
    from memtoad.recall.index import with_index

    guarding, entries = with_index(
        project,
        lambda index: (
            unprompted.guarding(index, path) if editing else [],
            unprompted.for_file(index, path) if recalling else [],
        ),
    )
    reply: dict[str, Any] = {}
    if guarding:
        from memtoad.events.guard_edit import judge_edit

        reply = judge_edit(event, project.path(path), path, guarding)
    if "hookSpecificOutput" not in reply:
        reply.update(_surfaced(event, project, entries, path))
    return reply


def _surfaced(
    event: Event, project: Project, entries: list[dict[str, Any]], subject: str
) -> dict[str, Any]:
    """Show the entries that this context has not seen."""
    from memtoad.recall.unprompted import described

    shown = Shown(event)
    unseen = {entry["slug"]: entry for entry in entries if entry["slug"] not in shown}
    slugs = shown.add_new(list(unseen)[:_FILE_ENTRIES])
    if not slugs:
        return {}
    lead = (
        f"Project memory that bears on {subject[-200:]} (`{project.command} show SLUG` has more):"
    )
    lines = [lead, *(described(unseen[slug]) for slug in slugs)]
    return event.reply(additionalContext="\n".join(lines))


def _before_compaction(event: Event, project: Project) -> Reply:
    return None if project.config.recall == "off" else _BEFORE_COMPACTION


def _stop(event: Event, project: Project) -> Reply:
    """Remind once per checkpoint. The forced turn ends in another Stop, which must stay silent."""
    if not project.config.checkpoint_reminder or event.fields.get("stop_hook_active"):
        return None
    paths = filter(os.path.exists, map(project.path, DIARY_FILES))
    checkpoint = max(map(os.path.getmtime, paths))
    key = f"checkpoint {checkpoint}"
    if time.time() - checkpoint < _CHECKPOINT_SECONDS or key in Shown(event):
        return None
    from memtoad.gate import rule
    from memtoad.gate.mode import uncommitted

    code = map(project.path, rule.code_in(project, uncommitted(project)))
    fresh = any(not os.path.exists(path) or os.path.getmtime(path) > checkpoint for path in code)
    if not fresh or not Shown(event).add_new([key]):
        return None
    reason = (
        "Memtoad: code has changed and the last checkpoint is over 30 minutes old. If there is "
        "progress worth resuming from, run /context-capture with a summary. If not, just finish."
    )
    return {"decision": "block", "reason": reason}


_HANDLERS: dict[str, Callable[[Event, Project], Reply]] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _file,
    "PreCompact": _before_compaction,
    "Stop": _stop,
}
