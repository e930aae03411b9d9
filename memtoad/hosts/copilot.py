"""Copilot CLI. It runs Claude Code's hooks under the same event names, with fields of its own."""

from __future__ import annotations

import json
import re

from memtoad.hosts import apply_patch, claude
from memtoad.hosts.messages import Event, FileFields, FileUse, Payload, Reply
from memtoad.hosts.table import Host

_FILE_TOOLS = ("Read", "Edit", "Write")
_FILE_FIELDS = FileFields("path", "file_text", "old_str", "new_str")
_ENDING = r"<[^<>]* exit code (-?\d+)>\s*\Z"  # as in `<shellId: 0 completed with exit code 1>`


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    event = claude.read_event(payload)
    if event is None:
        return None
    if payload.text("tool_name") in _FILE_TOOLS:
        if event.name != "PreToolUse":
            return None
        return event._replace(moment="before_file", command="", files=_files(payload, event.cwd))
    result = payload.part("tool_result").text("text_result_for_llm")
    if not result:
        return event
    ending = re.search(_ENDING, result)
    if ending is None:  # the tool call returned before the command did
        return event._replace(output=result)
    return event._replace(output=result[: ending.start()], failed=ending[1] != "0")


def _files(payload: Payload, cwd: str) -> list[FileUse]:
    if payload.has_text("tool_input"):  # from a GPT model
        return apply_patch.files_of(payload.text("tool_input"), cwd)
    is_read = payload.text("tool_name") == "Read"
    return _FILE_FIELDS.uses(payload.part("tool_input"), cwd, is_read=is_read)


def write_reply(event: Event, reply: Reply) -> str:
    """Return what the hook prints."""
    if event.moment == "before_compaction":
        return ""  # nothing reaches the summariser
    if reply.denial or not reply.context or event.name == "PreToolUse":
        return claude.write_reply(event, reply)
    answer = {"additionalContext": reply.context}  # here, Claude Code's nested field is ignored
    if reply.notice:
        answer["systemMessage"] = reply.notice
    return json.dumps(answer) + "\n"


HOST = Host(
    name="copilot",
    title="Copilot CLI",
    read_event=read_event,
    write_reply=write_reply,
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
    skills_folder=".claude/skills",
    instruction_file="CLAUDE.md",
    windows_field="powershell",
    forgets_briefing=True,
    approval="In Copilot CLI, trust this folder. Until then it skips the hooks.",
)
