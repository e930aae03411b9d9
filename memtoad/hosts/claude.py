"""Claude Code: its hook protocol, and the shell in which it runs an agent's commands."""

from __future__ import annotations

import json
import os
import re

from memtoad import files
from memtoad.hosts.messages import Event, FileFields, FileUse, Moment, Payload, Reply
from memtoad.hosts.table import Hook, Host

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
_FILE_FIELDS = FileFields("file_path", "content", "old_string", "new_string", "replace_all")
_TASK_NOTICE = "<task-notification>"  # the end of a background task arrives as a prompt
_MENTION = r'(?<![^\s(])@(?:"([^"\n]+)"|([^\s#]+))'  # `@"a b.py"`, or `@a.py#L10-20`
# With nobody to ask, as in print mode, the host refuses and gives the model our reason.
_NEEDS_APPROVAL = "That needs the user's approval. Without it, the guard stays as it is."
_MENTION_LIMIT = 50  # a pasted file may hold thousands of decorators

# Names a script that the host runs before each command. Only a SessionStart hook is given it.
STARTUP_VARIABLE = "CLAUDE_ENV_FILE"
_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"


def read_event(payload: Payload) -> Event | None:
    """Return the event, or None for one that Memtoad has no part in."""
    name = payload.text("hook_event_name")
    if name not in _MOMENTS:
        return None
    launch_folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
    cwd = payload.text("cwd") or launch_folder or os.getcwd()
    event = Event(
        moment=_MOMENTS[name],
        name=name,
        cwd=cwd,
        launch_folder=launch_folder or cwd,
        session=payload.text("session_id"),
        agent=payload.text("agent_id"),
        resumed=payload.text("source") in ("resume", "fork"),
        prompt=payload.text("prompt"),
        command=_command(payload),
        output=_output(payload),
        failed=name == "PostToolUseFailure",
        forced=payload.flag("stop_hook_active"),
    )
    if name == "PreToolUse" and (used := files_of(payload, cwd)):
        return event._replace(moment="before_file", files=used)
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


def _output(payload: Payload) -> str:
    response = payload.part("tool_response")
    parts = (response.text("stdout"), response.text("stderr"), payload.text("error"))
    return "\n".join(filter(None, parts))


def files_of(payload: Payload, cwd: str) -> list[FileUse]:
    """Return what a tool call does to its file, if it names one."""
    arguments = payload.part("tool_input")
    is_read = payload.text("tool_name") == "Read"
    fields = _FILE_FIELDS
    if arguments.text("notebook_path"):
        fields = fields._replace(path="notebook_path")
    uses = fields.uses(arguments, cwd, is_read=is_read)
    if not arguments.has_text("new_source"):
        return uses
    source = "" if arguments.text("edit_mode") == "delete" else arguments.text("new_source")
    return [FileUse(use.path, "write_cell", source, cell=arguments.text("cell_id")) for use in uses]


def write_reply(event: Event, reply: Reply) -> str:
    """Return what the hook prints."""
    if event.moment == "before_compaction" and reply.context:
        return reply.context  # only plain text reaches the summariser
    answer: dict[str, object] = {}
    if reply.notice:
        answer["systemMessage"] = reply.notice
    specific = {}
    if reply.denial and event.moment == "stop":
        answer.update(decision="block", reason=reply.denial)
    elif reply.denial:
        specific["permissionDecision"] = "deny"
        specific["permissionDecisionReason"] = f"{reply.denial}\n\n{reply.context}".rstrip()
    elif reply.question:
        specific["permissionDecision"] = "ask"
        specific["permissionDecisionReason"] = f"{reply.question} {_NEEDS_APPROVAL}"
        specific["additionalContext"] = reply.context
    elif reply.context:
        specific["additionalContext"] = reply.context
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
    return json.dumps(answer) + "\n" if answer else ""


def shell_session() -> str:
    """Return the session that started this process, or nothing outside one."""
    return os.environ.get(_SESSION_VARIABLE, "")


def leave_shell() -> None:
    """Forget the session. Another agent that was started from its shell has a shell of its own."""
    os.environ.pop(_SESSION_VARIABLE, None)


def provide_command(name: str, script: str) -> bool:
    """Put a command on the PATH of the session's shell, and say whether the host let us."""
    import shlex  # every hook loads this module, and only a session's start comes here

    startup = os.environ.get(STARTUP_VARIABLE)
    if not startup:
        return False
    folder = f"{os.path.abspath(startup)}.bin"  # it lasts as long as the session's own files
    command = os.path.join(folder, name)
    files.write_all({command: os.fsencode(script)}, durable=False)
    files.make_executable(command)
    text = files.read_bytes(startup) or b""
    addition = os.fsencode(f'\nexport PATH={shlex.quote(folder)}:"$PATH"\n')
    if addition not in text:  # a resumed session has it already
        files.write_all({startup: text + addition}, durable=False)
    return True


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
    can_ask=True,
)
