"""Cursor, from its documentation: the client has not been run.

It runs the hooks in Claude Code's settings under names of its own, and needs nothing installed.
"""

from __future__ import annotations

import contextlib
import json
import os

from memtoad.hosts import claude, powershell
from memtoad.hosts.messages import Event, Moment, Payload, Reply
from memtoad.hosts.table import Host
from memtoad.session_facts import SessionFacts

# subagentStart is left out: its reply can only allow or deny.
_MOMENTS: dict[str, Moment] = {
    "sessionStart": "session_start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_command",
    "postToolUse": "after_command",
    "postToolUseFailure": "after_command",
    "preCompact": "before_compaction",
    "stop": "stop",
}


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    name = payload.text("hook_event_name")
    if name not in _MOMENTS:
        return None
    session = payload.text("conversation_id")
    # Both settings files have the hook, and a conversation starts only once.
    if name == "sessionStart" and not SessionFacts(session, "cursor").add_new(["started"]):
        return None
    launch_folder = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    cwd = payload.text("cwd") or launch_folder
    event = Event(
        moment=_MOMENTS[name],
        name=name,
        cwd=cwd,
        launch_folder=launch_folder,
        session=session,
        prompt=payload.text("prompt"),
        forced=payload.flag("loop_count"),
    )
    if payload.text("tool_name") == "Shell":
        return _with_command(event, payload)
    if name == "preToolUse":
        return event._replace(moment="before_file", files=claude.files_of(payload, cwd))
    return event


def _with_command(event: Event, payload: Payload) -> Event:
    given = payload.part("tool_input")
    result = Payload(None)
    with contextlib.suppress(ValueError):  # only a command that has run has a result
        result = Payload(json.loads(payload.text("tool_output")))
    texts = (result.text("stdout"), result.text("output"), payload.text("error_message"))
    return event._replace(
        cwd=os.path.normpath(os.path.join(event.cwd, given.text("working_directory"))),
        command=powershell.from_native_shell(given.text("command")),
        output="\n".join(filter(None, texts)),
        failed=event.name == "postToolUseFailure" or result.flag("exitCode"),
    )


def write_reply(event: Event, reply: Reply) -> str:
    """Return what the hook prints."""
    answer = {}
    if reply.notice:
        answer["user_message"] = reply.notice
    if reply.denial and event.moment == "stop":
        answer["followup_message"] = reply.denial
    elif reply.denial:
        reason = f"{reply.denial}\n\n{reply.context}".rstrip()
        answer.update(permission="deny", agent_message=reason)
    elif reply.context and event.moment != "before_compaction":  # nothing reaches the summariser
        answer["additional_context"] = reply.context
    return json.dumps(answer) + "\n" if answer else ""


HOST = Host(
    name="cursor",
    title="Cursor",
    read_event=read_event,
    write_reply=write_reply,
    signs=(),
    skills_folder=".claude/skills",
    instruction_file="CLAUDE.md",
    briefs_again_at=("after_command",),
)
