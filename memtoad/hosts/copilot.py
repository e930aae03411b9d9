"""Copilot CLI. It runs Claude Code's hooks under the same event names, with fields of its own."""

from __future__ import annotations

import contextlib
import json
import os
import re

from memtoad.hosts import apply_patch, claude, powershell
from memtoad.hosts.messages import Event, FileFields, FileUse, Payload, Reply
from memtoad.hosts.table import Host
from memtoad.session_facts import SessionFacts

_FILE_TOOLS = ("Read", "Edit", "Write")
_FILE_FIELDS = FileFields("path", "file_text", "old_str", "new_str")
_ENDING = r"<[^<>]* exit code (-?\d+)>\s*\Z"  # as in `<shellId: 0 completed with exit code 1>`


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    if payload.has_text("agentName") and not payload.has_text("hook_event_name"):
        cwd = payload.text("cwd")
        agent = payload.text("agent_id")  # its later events have this for their session too
        return Event("subagent_start", "SubagentStart", cwd, cwd, session=agent, agent=agent)
    event = claude.read_event(payload)
    if event is None or (event.agent and event.moment == "prompt"):  # which holds our briefing
        return None
    event = event._replace(resumed=False)  # the host leaves the briefing out of a restored history
    if payload.text("tool_name") in _FILE_TOOLS:
        if event.name != "PreToolUse":
            return None
        return event._replace(moment="before_file", command="", files=_files(payload, event.cwd))
    event = event._replace(command=powershell.from_native_shell(event.command))  # always as "Bash"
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
    if event.name in ("UserPromptSubmit", "PreToolUse") and not event.agent:
        reply = Reply(context=_erased(event.session)).joined(reply)
    if event.name == "UserPromptSubmit" and reply.context:
        _prompt_facts(event.session).keep("prompt", reply.context)
    if reply.denial or not reply.context or event.name == "PreToolUse":
        return claude.write_reply(event, reply)
    answer = {"additionalContext": reply.context}  # here, Claude Code's nested field is ignored
    if reply.notice:
        answer["systemMessage"] = reply.notice
    return json.dumps(answer) + "\n"


def _prompt_facts(session: str) -> SessionFacts:
    """The start's hook runs beside the first prompt's and clears the facts, so these lie apart."""
    return SessionFacts(session, "prompt")


def _erased(session: str) -> str:
    """Return what we added to the last prompt, if the session's log shows that it never arrived.

    Of several prompt hooks that speak, the model hears only the last.
    """
    facts = _prompt_facts(session)
    said = facts.kept("prompt")
    if not said:
        return ""
    logged = json.dumps(said, ensure_ascii=False)[1:-1].encode("utf-8", "replace")
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    path = os.path.join(home, "session-state", session, "events.jsonl")
    with contextlib.suppress(OSError), open(path, "rb") as log:
        heard = [logged in line for line in log if line.startswith(b'{"type":"user.message"')]
        if heard:  # the host writes its log late, so the next tool may have to look again
            facts.keep("prompt", "")
            return "" if any(heard) else said
    return ""


HOST = Host(
    name="copilot",
    title="Copilot CLI",
    read_event=read_event,
    write_reply=write_reply,
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
    skills_folder=".claude/skills",
    instruction_file="CLAUDE.md",
    windows_field="powershell",
    can_ask=True,
    briefs_again_at=("prompt", "before_file", "before_command"),  # PostToolUse is cut at 10 KB
    approval="In Copilot CLI, trust this folder. Until then it skips the hooks.",
)
