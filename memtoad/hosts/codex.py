"""Codex. Its hooks speak Claude Code's protocol, but it edits by patch and has no read tool."""

from __future__ import annotations

from memtoad.hosts import apply_patch, claude
from memtoad.hosts.messages import Event, Payload
from memtoad.hosts.table import Hook, Host

# Codex cuts the middle out of a context that passes its limit. We keep our own, and 0 lifts this.
_ROOM = {"additionalContextLimit": 0}


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    event = claude.read_event(payload)
    if event is None:
        return None
    # A CLAUDE_PROJECT_DIR here would be that of some other session, which started Codex.
    event = event._replace(launch_folder=event.cwd, output=payload.text("tool_response"))
    if payload.text("tool_name") != "apply_patch":
        return event
    if event.moment != "before_command":
        return None
    files = apply_patch.files_of(event.command, event.cwd)
    return event._replace(moment="before_file", command="", files=files)


HOST = Host(
    name="codex",
    title="Codex",
    read_event=read_event,
    write_reply=claude.write_reply,
    signs=(".codex",),
    skills_folder=".agents/skills",
    instruction_file="AGENTS.md",
    hook_file=".codex/hooks.json",
    hooks=(
        Hook("before_command", "PreToolUse", "Bash|apply_patch", options=_ROOM),
        Hook("after_command", "PostToolUse", "Bash", options=_ROOM),
        Hook("session_start", "SessionStart", timeout=120, options=_ROOM),
        Hook("subagent_start", "SubagentStart", options=_ROOM),
        Hook("prompt", "UserPromptSubmit", options=_ROOM),
        Hook("stop", "Stop"),
    ),
    windows_field="commandWindows",
    approval=(
        "In Codex, trust this folder and approve Memtoad's hooks in /hooks. "
        "Until then, and again after a hook changes, Codex skips them without a word."
    ),
)
