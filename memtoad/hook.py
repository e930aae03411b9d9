"""Running a hook: read the event, act on it, and never stand in the user's way."""

from __future__ import annotations

import _thread
import contextlib
import importlib
import json
import os
import sys

from memtoad import build
from memtoad.counts import count_characters
from memtoad.errors import MemtoadError
from memtoad.events import located, take_in_arrivals, watch_guards
from memtoad.files import MEGABYTE
from memtoad.hosts import claude, table
from memtoad.hosts.messages import SILENCE, Event, Payload, Reply
from memtoad.hosts.table import Host
from memtoad.text.path_forms import native
from memtoad.text.printing import printable

_EVENT_LIMIT = 10 * MEGABYTE
_STDIN_SECONDS = 1.5  # a host that never closes the pipe must not stall the session
_BY_HAND = (
    "That is for the user to decide, and this agent has no way to ask them, so nothing was done. "
    "If they want it, give them the command to run in their own terminal, or the edit to make."
)
_MODULES = {
    "session_start": "starting",
    "subagent_start": "starting",
    "prompt": "offers",
    "before_file": "offers",
    "before_command": "commands",
    "after_command": "commands",
    "before_compaction": "ending",
    "stop": "ending",
}


def main(arguments: list[str]) -> None:
    """Answer the event on standard input. An argument names the host, or a briefing's part."""
    _answer(arguments)
    sys.stdout.flush()
    os._exit(0)  # the host would wait up to half a start while Python takes its modules apart


def _answer(arguments: list[str]) -> None:
    payload = _read_payload()
    part = int(arguments.pop()) if arguments and arguments[0].isdecimal() else 0
    host = _host(arguments, payload)
    if host is None or (part and host.name != table.DEFAULT):
        return
    event = host.read_event(payload)
    if event is None:
        return
    if host.name == table.DEFAULT:
        event = event._replace(part=part)
    else:
        claude.leave_shell()
    try:
        reply = _handle(host, _with_native_paths(event))
    except Exception as error:  # whatever broke, the user's action goes through
        if isinstance(error, ImportError) and str(error.name).startswith("memtoad"):
            raise  # the launcher mends its cache
        reply = _apology(event, error)
    if reply.question and not host.can_ask:
        reply = reply._replace(question="").joined(Reply(denial=f"{reply.question} {_BY_HAND}"))
    reply = Reply(*map(printable, reply))
    sys.stdout.buffer.write(host.write_reply(event, reply).encode("utf-8", "replace"))
    _count(event, reply)


def _host(arguments: list[str], payload: Payload) -> Host | None:
    """Return the host that the script's argument names. Claude Code's settings name none."""
    if arguments:
        return table.load(arguments[0]) if arguments[0] in table.NAMES else None
    if payload.has_text("cursor_version"):
        return table.load("cursor")
    # Copilot runs those settings too. Its variables would also reach a Claude Code that it
    # started, and Claude Code may one day send a timestamp too, so it takes two signs.
    unlike_claude = "COPILOT_PROJECT_DIR" in os.environ or not payload.has_text("transcript_path")
    if payload.flag("timestamp") and unlike_claude:
        return table.load("copilot")
    return table.load(table.DEFAULT)


def _with_native_paths(event: Event) -> Event:
    return event._replace(
        cwd=native(event.cwd),
        launch_folder=native(event.launch_folder),
        files=[file._replace(path=native(file.path)) for file in event.files],
    )


def _handle(host: Host, event: Event) -> Reply:
    if _is_second_copy(event):
        return SILENCE
    if host.briefs_again_at and _is_briefing_due(host, event):
        # The briefing comes first, so that the entries in it are not offered as well.
        briefing = dispatch(event._replace(moment="session_start"))
        return briefing.joined(dispatch(event))
    return dispatch(event)


def _is_briefing_due(host: Host, event: Event) -> bool:
    """Take note of a compaction, and say yes at the first event after it that can brief."""
    facts = event.facts
    if event.moment == "before_compaction" or event.compacted:
        facts.clear()
        facts.add_new(["was compacted"])
    if event.moment not in host.briefs_again_at or "was compacted" not in facts:
        return False
    return bool(facts.add_new(["was briefed again"]))  # of parallel hooks, only one does it


def dispatch(event: Event) -> Reply:
    """Give an event to the function of its moment."""
    if event.part:
        from memtoad.events.later_parts import later_part

        return later_part(event, event.part)
    arrived = take_in_arrivals(event)
    # Each moment loads only its own code, because the host waits for every import.
    module = importlib.import_module(f"memtoad.events.{_MODULES[event.moment]}")
    reply: Reply = getattr(module, event.moment)(event)
    if reply.denial:  # at a stop, the turn that this forces ends in another
        return reply.joined(arrived)
    return reply.joined(arrived).joined(watch_guards(event))


def _count(event: Event, reply: Reply) -> None:
    characters = len(reply.context) + len(reply.denial)
    if not characters:
        return
    with contextlib.suppress(MemtoadError, OSError):  # the reply stands, counted or not
        if project := located(event):
            count_characters(project, event.session, characters)


def _is_second_copy(event: Event) -> bool:
    """Say whether this is the plugin's hook, and the host also runs the project's own."""
    if build.archive_hash:
        return False
    from memtoad.hosts import claude_settings  # a project's own hooks need not wait for it

    return claude_settings.is_registered(event.launch_folder, event.name)


def _apology(event: Event, error: Exception) -> Reply:
    """Tell the user of a failure, once in a session."""
    cause = error.message if isinstance(error, MemtoadError) else f"{error!r}."
    # A briefing's first part meets the same failure as its later ones.
    if event.part or not event.facts.add_new([f"apology {cause}"]):
        return SILENCE
    return Reply(notice=f"Memtoad let this through unchecked: {cause} `doctor` can tell more.")


def _read_payload() -> Payload:
    """Read standard input. Anything that is not a JSON object reads as an empty one."""
    is_read = _thread.allocate_lock()  # `threading` would cost a tenth of an interpreter start
    is_read.acquire()
    _thread.start_new_thread(_exit_unless, (is_read,))
    try:
        with open(0, "rb", closefd=False) as stdin:
            data = stdin.read(_EVENT_LIMIT + 1)
        if len(data) > _EVENT_LIMIT:
            return Payload(None)
        return Payload(json.loads(data.decode("utf-8-sig", "replace"), strict=False))
    except (OSError, ValueError, RecursionError):
        return Payload(None)
    finally:
        is_read.release()


def _exit_unless(is_read: _thread.LockType) -> None:
    if not is_read.acquire(timeout=_STDIN_SECONDS):
        os._exit(0)
