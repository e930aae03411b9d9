"""Gemini CLI. Its hooks can deny a tool, but only after the tool can they tell the model more."""

from __future__ import annotations

import contextlib
import json
import os
import re
import zlib

from memtoad.hosts import powershell
from memtoad.hosts.messages import Event, FileFields, FileUse, Moment, Payload, Reply
from memtoad.hosts.table import Hook, Host
from memtoad.session_facts import SessionFacts

# PreCompress is left out: it fires before every request, and cannot advise the summariser.
_MOMENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before_command",
    "AfterTool": "after_command",
    "AfterAgent": "stop",
}
_SHELL = "run_shell_command"
_READ = "read_file"
_EDITS = "replace|write_file"
_DELEGATE = "invoke_agent"
_BUILT_IN_AGENTS = ("generalist", "codebase_investigator")  # another may be a remote service
_FILE_FIELDS = FileFields("file_path", "content", "old_string", "new_string", "allow_multiple")
_TIMEOUT = 20_000  # milliseconds

_OWN_CONTEXT = r"\A<hook_context>[^<]*</hook_context>"  # the host escapes each `<` within
_ATTACHMENTS = "--- Content from referenced files ---"
_ATTACHED_NAME = r"(?m)^Content from @([^\0\n]+):$"
_EXIT_CODE = r"(?m)^Exit Code: \d+$"  # given only when it is not 0
# The transcript has this made-up answer to each summary, as a message with an id of its own.
_AFTER_SUMMARY = b'"content":[{"text":"Got it. Thanks for the additional context!"}]'


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    name = payload.text("hook_event_name")
    if name not in _MOMENTS:
        return None
    cwd = payload.text("cwd") or os.getcwd()
    # No session counts as resumed, since the host leaves the briefing out of a restored history.
    event = Event(
        moment=_MOMENTS[name],
        name=name,
        cwd=cwd,
        launch_folder=cwd,
        session=payload.text("session_id"),
        forced=payload.flag("stop_hook_active"),
    )
    if payload.text("source") == "clear":  # the model is not given this reply, so a prompt briefs
        return event._replace(moment="before_compaction")
    if name == "BeforeAgent":
        event = event._replace(compacted=_is_newly_compressed(payload))
        return _with_prompt(event, payload.text("prompt"))
    if payload.text("tool_name") == _DELEGATE:
        return _with_task(event, payload.part("tool_input"))
    if payload.text("tool_name") == _SHELL:
        return _with_command(event, payload)
    if name in ("BeforeTool", "AfterTool"):
        return event._replace(moment="before_file", files=_files(event, payload))
    return event


def _is_newly_compressed(payload: Payload) -> bool:
    """Say whether the transcript shows a compression that no earlier prompt has seen."""
    marks = []
    with contextlib.suppress(OSError), open(payload.text("transcript_path"), "rb") as transcript:
        for line in transcript:
            if line.startswith(b'{"id":') and _AFTER_SUMMARY in line:
                marks.append(line.decode("utf-8", "replace"))
    # These have a record of their own, since the context's is cleared at each compression.
    is_new = SessionFacts(payload.text("session_id"), "compressions").add_new(marks)
    is_just_briefed = re.match(_OWN_CONTEXT, payload.text("prompt"))  # as on a resume
    return bool(is_new) and not is_just_briefed


def _with_task(event: Event, given: Payload) -> Event | None:
    """No event tells of a subagent's start, so its briefing goes into the task that it is given."""
    kind = given.text("agent_name")
    if kind not in _BUILT_IN_AGENTS:
        return None
    agent = f"{kind} {os.urandom(4).hex()}"  # the host gives no id, and each one is a new context
    return event._replace(moment="subagent_start", agent=agent, prompt=given.text("prompt"))


def _with_prompt(event: Event, text: str) -> Event:
    """The host puts the briefing before the user's words, and the files they name after them."""
    prompt, _, attachments = re.sub(_OWN_CONTEXT, "", text).partition(_ATTACHMENTS)
    names = re.findall(_ATTACHED_NAME, attachments)
    files = [FileUse(os.path.join(event.cwd, name), "read") for name in names]
    return event._replace(prompt=prompt.strip(), files=files)


def _with_command(event: Event, payload: Payload) -> Event:
    tool_input = payload.part("tool_input")
    output = payload.part("tool_response").text("llmContent")
    return event._replace(
        cwd=os.path.normpath(os.path.join(event.cwd, tool_input.text("dir_path"))),
        command=powershell.from_native_shell(tool_input.text("command")),
        output=output,
        failed=bool(re.search(_EXIT_CODE, output)),
    )


def _files(event: Event, payload: Payload) -> list[FileUse]:
    is_read = payload.text("tool_name") == _READ
    if event.name == "AfterTool" and not is_read:
        return []  # the edit was judged beforehand, and this call only delivers what was held
    return _FILE_FIELDS.uses(payload.part("tool_input"), event.cwd, is_read=is_read)


def write_reply(event: Event, reply: Reply) -> str:
    """Return what the hook prints. Context from before a tool is held until after it."""
    held = SessionFacts(event.session, "held")
    answer: dict[str, object] = {}
    if reply.notice:
        answer["systemMessage"] = reply.notice
    if reply.denial:
        answer.update(decision="deny", reason=f"{reply.denial}\n\n{reply.context}".rstrip())
    elif event.moment == "subagent_start" and reply.context:
        kind, _, _ = event.agent.partition(" ")
        task = {"agent_name": kind, "prompt": f"{reply.context}\n\n{event.prompt}"}
        answer["hookSpecificOutput"] = {"hookEventName": event.name, "tool_input": task}
    elif event.name == "BeforeTool":
        if reply.context:  # under a subject of its own, since hooks run in parallel
            held.keep(str(zlib.crc32(reply.context.encode("utf-8", "replace"))), reply.context)
    else:
        if event.name == "AfterTool":
            reply = Reply(context="\n\n".join(held.take_texts())).joined(reply)
        if reply.context:
            answer["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "additionalContext": reply.context,
            }
    return json.dumps(answer) + "\n" if answer else ""


HOST = Host(
    name="gemini",
    title="Gemini CLI",
    read_event=read_event,
    write_reply=write_reply,
    signs=(".gemini", "GEMINI.md"),
    skills_folder=".agents/skills",
    instruction_file="GEMINI.md",
    hook_file=".gemini/settings.json",
    hooks=(
        # A matcher is searched for within the name, and MCP servers have tools with such names.
        Hook("before_command", "BeforeTool", f"^({_SHELL}|{_EDITS}|{_DELEGATE})$", _TIMEOUT),
        Hook("after_command", "AfterTool", f"^({_SHELL}|{_READ}|{_EDITS})$", _TIMEOUT),
        Hook("session_start", "SessionStart", timeout=120_000),  # it may build the index
        Hook("prompt", "BeforeAgent", timeout=_TIMEOUT),
        Hook("stop", "AfterAgent", timeout=_TIMEOUT),
    ),
    briefs_again_at=("prompt",),  # a command's result is cut at 40,000 characters
    approval=("In Gemini CLI, trust this folder. Start it here: in a subfolder it loads no hooks."),
)
