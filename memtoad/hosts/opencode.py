"""OpenCode. It has no hook commands, so the plugin in opencode.js starts the engine.

The plugin sends a callback's name, `input` and `output`, and gets a `Reply` back as JSON.
"""

from __future__ import annotations

import json
import os

from memtoad import build
from memtoad.hosts import apply_patch
from memtoad.hosts.messages import SILENCE, Event, FileFields, FileUse, Moment, Payload, Reply
from memtoad.hosts.table import Host

_MOMENTS: dict[str, Moment] = {
    "experimental.chat.system.transform": "session_start",
    "chat.message": "prompt",
    "tool.execute.before": "before_command",
    "tool.execute.after": "after_command",
    "experimental.session.compacting": "before_compaction",
}
_FILE_FIELDS = FileFields("filePath", "content", "oldString", "newString", "replaceAll")


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    name = payload.text("hook_event_name")
    if name not in _MOMENTS:
        return None
    cwd = payload.text("cwd") or os.getcwd()
    given = payload.part("input")
    output = payload.part("output")
    # A subagent has a session of its own. None counts as resumed, since the briefing is part of
    # the system prompt, which is not stored.
    event = Event(_MOMENTS[name], name, cwd, launch_folder=cwd, session=given.text("sessionID"))
    if event.moment == "session_start" and payload.flag("subagent"):
        return event._replace(moment="subagent_start")
    if event.moment == "prompt":
        return _with_prompt(event, output.parts("parts"))
    if event.moment == "after_command":
        return _with_command(event, given.part("args"))._replace(
            output=output.text("output"),
            failed=output.part("metadata").number("exit") != 0,
        )
    if event.moment != "before_command":
        return event
    if given.text("tool") == "bash":
        return _with_command(event, output.part("args"))
    files = _files(given.text("tool"), output.part("args"), cwd)
    return event._replace(moment="before_file", files=files)


def _with_prompt(event: Event, parts: list[Payload]) -> Event:
    texts = []
    files = []
    for part in parts:
        if not part.flag("synthetic"):  # such as the content of a file that the user named
            texts.append(part.text("text"))
        if named := part.part("source").text("path"):
            files.append(FileUse(os.path.join(event.cwd, named), "read"))
    return event._replace(prompt="\n".join(texts).strip(), files=files)


def _with_command(event: Event, arguments: Payload) -> Event:
    cwd = os.path.normpath(os.path.join(event.cwd, arguments.text("workdir")))
    return event._replace(cwd=cwd, command=arguments.text("command"))


def _files(tool: str, arguments: Payload, cwd: str) -> list[FileUse]:
    if tool == "apply_patch":
        return apply_patch.files_of(arguments.text("patchText"), cwd)
    return _FILE_FIELDS.uses(arguments, cwd, is_read=tool == "read")


def write_reply(_event: Event, reply: Reply) -> str:
    """Return what the hook prints."""
    if reply == SILENCE:
        return ""
    return json.dumps(reply._asdict()) + "\n"


HOST = Host(
    name="opencode",
    title="OpenCode",
    read_event=read_event,
    write_reply=write_reply,
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    skills_folder=".claude/skills",
    instruction_file="AGENTS.md",
    falls_back_on_claude_md=True,
    hook_file=".opencode/plugins/memtoad.js",
    hook_text=build.resource("hosts/opencode.js").decode(),
)
