"""Running a Claude Code hook: read the event, act on it, and never stand in the user's way.

This module runs before every shell command, so it imports almost nothing.
"""

from __future__ import annotations

import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memtoad.project import Project

    Reply = dict[str, Any] | str | None

EVENT_LIMIT = 10 * 1024 * 1024
_STDIN_SECONDS = 1.5


class Event:
    """What the host sent. A field of the wrong type reads as empty."""

    def __init__(self, script: str, fields: dict[str, Any]) -> None:
        self.script = script
        self.fields = fields
        self.name = self.text("hook_event_name")
        self.launch_folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
        self.cwd = self.text("cwd") or self.launch_folder or os.getcwd()
        tool_input = fields.get("tool_input")
        self.tool_input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}
        command = self.tool_input.get("command")
        self.command = command if isinstance(command, str) else ""

    def text(self, name: str) -> str:
        """Return a text field."""
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    def project(self) -> Project | None:
        """Return the project that the session works in."""
        from memtoad.project import find_project

        return find_project(self.cwd) or find_project(self.launch_folder or self.cwd)

    def reply(self, **fields: str) -> dict[str, Any]:
        """Return an answer to this kind of event."""
        return {"hookSpecificOutput": {"hookEventName": self.name, **fields}}

    def denial(self, reason: str) -> dict[str, Any]:
        """Return a refusal. A hook never answers `allow`, which would skip the user's prompt."""
        return self.reply(permissionDecision="deny", permissionDecisionReason=reason)

    def is_handled_by_project(self) -> bool:
        """Say whether this is the plugin's hook, and the host also runs the project's own."""
        if os.path.basename(os.path.dirname(os.path.dirname(self.script))) == ".claude":
            return False
        from memtoad.install.registration import is_registered

        return is_registered(
            self.launch_folder or self.cwd, os.path.basename(self.script), self.name
        )


def run(script: str, module: str) -> None:
    """Pass the event on standard input to `handle` in a module of this package."""
    fields = _read_event()
    if not isinstance(fields, dict):
        return
    event = Event(os.path.abspath(script), fields)
    reply: Reply
    try:
        reply = __import__(f"{__name__}.{module}", fromlist=["handle"]).handle(event)
    except Exception as error:
        reply = _apology(event, error)
    if isinstance(reply, str):
        sys.stdout.buffer.write(reply.encode("utf-8", "replace"))
    elif reply:
        import json

        print(json.dumps(reply))


def _apology(event: Event, error: Exception) -> Reply:
    from memtoad.errors import MemtoadError
    from memtoad.events.shown import Shown

    cause = str(error) if isinstance(error, MemtoadError) else f"{error!r}."
    if not Shown(event).add_new([f"apology {cause}"]):
        return None
    return {"systemMessage": f"Memtoad let this through unchecked: {cause} `doctor` can tell more."}


def _read_event() -> object:
    finished = _thread.allocate_lock()
    finished.acquire()

    def leave_if_stuck() -> None:
        if not finished.acquire(True, _STDIN_SECONDS):
            os._exit(0)

    _thread.start_new_thread(leave_if_stuck, ())
    try:
        data = bytearray()
        while len(data) <= EVENT_LIMIT and (chunk := os.read(0, 1 << 20)):
            data += chunk
        return _decode(data.decode("utf-8", "replace")) if len(data) <= EVENT_LIMIT else None
    except (OSError, ValueError, StopIteration, RecursionError, SystemError):
        return None
    finally:
        finished.release()


class _JsonSettings:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def _decode(text: str) -> object:
    """Use json's C scanner directly: importing `json` takes as long as starting Python."""
    text = text.lstrip("\ufeff \t\r\n")
    try:
        from _json import make_scanner

        return make_scanner(_JsonSettings)(text, 0)[0]  # type: ignore[arg-type]
    except (ImportError, AttributeError, TypeError):
        import json

        return json.loads(text)
