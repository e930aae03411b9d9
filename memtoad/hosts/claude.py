"""Claude Code's hook protocol: from its payloads to our events, and from our replies to its own."""

from __future__ import annotations

import json
import os
import re

from memtoad.hosts.host import Hook, Host
from memtoad.hosts.messages import Event, FileUse, Moment, Replacement, Reply
from memtoad.hosts.payload import Payload

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_command",
    "PostToolUse": "after_command",
    "PostToolUseFailure": "after_command",
    "PreCompact": "before_compaction",
    "Stop": "stop",
}
_SHELL_TOOLS = "Bash|Monitor|PowerShell"
_FILE_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit"
_TASK_NOTICE = "<task-notification>"  # the end of a background task arrives as a prompt
_MENTION = r'(?<![^\s(])@(?:"([^"\n]+)"|([^\s#]+))'  # `@"a b.py"`, or `@a.py#L10-20`
_MENTION_LIMIT = 50  # a pasted file may hold thousands of decorators


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    name = payload.text("hook_event_name")
    if name not in _MOMENTS:
        return None
    launch_folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
    cwd = payload.text("cwd") or launch_folder or os.getcwd()
    tool_input = payload.part("tool_input")
    file = _file_use(payload.text("tool_name"), tool_input, cwd)
    milliseconds = payload.number("duration_ms")
    event = Event(
        moment=_MOMENTS[name],
        name=name,
        cwd=cwd,
        launch_folder=launch_folder or cwd,
        session=payload.text("session_id") or payload.text("conversation_id"),  # Cursor's name
        agent=payload.text("agent_id"),
        resumed=payload.text("source") in ("resume", "fork"),
        prompt=payload.text("prompt"),
        command=_command(payload),
        background=_is_background(payload),
        output=_output(payload),
        failed=name == "PostToolUseFailure",
        seconds=None if milliseconds is None else milliseconds / 1000,
        forced=payload.flag("stop_hook_active"),
    )
    if name == "PreToolUse" and file:
        return event._replace(moment="before_file", files=[file])
    if event.prompt.lstrip().startswith(_TASK_NOTICE):  # the task may have made a commit
        return event._replace(moment="after_command", prompt="")
    if "@" in event.prompt:
        return event._replace(files=_mentioned_files(event.prompt, cwd))
    return event


def _mentioned_files(prompt: str, cwd: str) -> list[FileUse]:
    """The client attaches these to the prompt, and fires no event for reading them."""
    found = []
    for quoted, bare in re.findall(_MENTION, prompt)[:_MENTION_LIMIT]:
        path = os.path.join(cwd, quoted or bare.rstrip(".,;:!?)"))
        if os.path.isfile(path):
            found.append(FileUse(path, "read"))
    return found


def _command(payload: Payload) -> str:
    command = payload.part("tool_input").text("command")
    if payload.text("tool_name") == "PowerShell":
        from memtoad.hosts import powershell  # with `shlex`, every other hook would wait for it

        return powershell.as_sh(command)
    return command


def _is_background(payload: Payload) -> bool:
    """The client also moves a command that outlasts its timeout to the background."""
    return (
        payload.text("tool_name") == "Monitor"
        or payload.part("tool_input").flag("run_in_background")
        or payload.part("tool_response").has_text("backgroundTaskId")
    )


def _output(payload: Payload) -> str:
    response = payload.part("tool_response")
    parts = (response.text("stdout"), response.text("stderr"), payload.text("error"))
    return "\n".join(filter(None, parts))


def _file_use(tool: str, tool_input: Payload, cwd: str) -> FileUse | None:
    named = tool_input.text("file_path") or tool_input.text("notebook_path")
    if not named or "\0" in named:
        return None
    path = os.path.join(cwd, named)
    if tool == "Read":
        return FileUse(path, "read")
    if tool_input.has_text("content"):
        return FileUse(path, "write", tool_input.text("content"))
    if tool_input.has_text("new_source"):
        deleting = tool_input.text("edit_mode") == "delete"
        source = "" if deleting else tool_input.text("new_source")
        return FileUse(path, "write_cell", source, cell=tool_input.text("cell_id"))
    replacements = [
        Replacement(edit.text("old_string"), edit.text("new_string"), edit.flag("replace_all"))
        for edit in tool_input.parts("edits") or [tool_input]
    ]
    return FileUse(path, "replace", replacements=replacements)


def write_reply(event: Event, reply: Reply) -> str:
    """Return what the hook prints."""
    if event.moment == "before_compaction" and reply.context:
        return reply.context  # only plain text reaches the summariser
    answer: dict[str, object] = {}
    if reply.notice:
        answer["systemMessage"] = reply.notice
    if reply.denial and event.moment == "stop":
        answer.update(decision="block", reason=reply.denial)
    elif reply.denial:
        answer["hookSpecificOutput"] = {
            "hookEventName": event.name,
            "permissionDecision": "deny",
            "permissionDecisionReason": f"{reply.denial}\n\n{reply.context}".rstrip(),
        }
    elif reply.context:
        answer["hookSpecificOutput"] = {
            "hookEventName": event.name,
            "additionalContext": reply.context,
        }
    return json.dumps(answer) + "\n" if answer else ""


HOST = Host(
    name="claude",
    title="Claude Code",
    read_event=read_event,
    write_reply=write_reply,
    signs=(".claude", "CLAUDE.md"),
    skills_folder=".claude/skills",
    instruction_file="CLAUDE.md",
    hook_file=".claude/settings.json",
    hooks=(
        Hook("before_command", "PreToolUse", f"{_SHELL_TOOLS}|{_FILE_TOOLS}"),
        Hook("after_command", "PostToolUse", _SHELL_TOOLS),
        # A command can commit and still fail, as in `git commit && false`.
        Hook("after_command", "PostToolUseFailure", _SHELL_TOOLS),
        Hook("session_start", "SessionStart", timeout=120),  # it may build the index
        Hook("subagent_start", "SubagentStart"),  # a subagent inherits no briefing
        Hook("prompt", "UserPromptSubmit"),
        Hook("before_compaction", "PreCompact"),
        Hook("stop", "Stop"),
    ),
)
