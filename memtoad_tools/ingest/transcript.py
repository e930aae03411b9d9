"""Streaming a transcript as the few kinds of event that lessons come from."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Literal

from memtoad.files import MEGABYTE

# Parsed JSON can take 40 times its size. Longer lines hold screenshots and whole files.
LINE_LIMIT = 2 * MEGABYTE
_OUTPUT_ENDS = 4000  # an error is near the start or the end of a long output
_LONGEST_ID = 100  # ids are remembered, so a broken row must not make them large
_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage")
_INJECTED = re.compile(r"<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z)", re.S)
_DENIED = re.compile(
    r"doesn't want to (?:proceed|take this action)|(?:needs|requires) approval|hook error"
    r"|requested permissions|Permission to use|Request interrupted|<tool_use_error>"
)
_FEEDBACK = re.compile(r"the user said:|user provided the following reason[^:]*:", re.I)

# The format is undocumented and changes, so a field of another shape is passed over, not refused.
Row = dict[str, Any]
EventKind = Literal["user", "assistant", "call", "worked", "failed", "denied"]


@dataclass
class Tally:
    """What was read and what was passed over. `advance` is told of the bytes as they go by."""

    lines: int = 0
    broken: int = 0
    oversized: int = 0
    unreadable: list[str] = field(default_factory=list)
    advance: Callable[[int], None] = lambda _: None


@dataclass(frozen=True)
class TranscriptEvent:
    """A message, a tool call or a call's result.

    The `text` of a call is its command or its file. `agent` tells subagents from the session.
    """

    kind: EventKind
    text: str
    agent: str = ""
    day: str = ""
    call_id: str = ""
    tool: str = ""


def rows(path: Path, tally: Tally) -> Iterator[Row]:
    """Yield each line's object, holding no more than one bounded line at a time."""
    try:
        with path.open("rb") as file:
            for line in _lines(file, tally):
                row = _parsed(line)
                if row is None:
                    tally.broken += 1
                    continue
                yield row
                row.clear()  # or two large rows would be alive during the next parse
    except OSError as error:
        tally.unreadable.append(f"{path}: {error.strerror}")


def _lines(file: BinaryIO, tally: Tally) -> Iterator[bytes]:
    """Yield the lines that are neither blank nor over the limit."""
    while line := file.readline(LINE_LIMIT):
        tally.advance(len(line))
        if len(line) == LINE_LIMIT and not line.endswith(b"\n"):
            tally.lines += 1
            tally.oversized += 1
            while line and not line.endswith(b"\n"):
                line = file.readline(LINE_LIMIT)
                tally.advance(len(line))
        elif line.strip():
            tally.lines += 1
            yield line


def _parsed(line: bytes) -> Row | None:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def events(row: Row) -> list[TranscriptEvent]:
    """Return what one row says. Bookkeeping, summaries and odd shapes say nothing."""
    role = row.get("type")
    message = row.get("message")
    if role == "attachment":
        role, message = "user", _typed_meanwhile(row.get("attachment"))
    if role not in ("user", "assistant") or not isinstance(message, dict):
        return []
    if any(row.get(flag) for flag in _NOT_SAID):
        return []
    agent = ""
    if row.get("isSidechain"):
        agent = _id(row.get("agentId")) or "subagent"
    day = _text(row.get("timestamp"))[: len("YYYY-MM-DD")]
    found = []
    for block in _blocks(message.get("content")):
        if block.get("type") == "text":
            # A subagent's "user" is the model that started it.
            if role == "assistant" or not agent:
                text = _INJECTED.sub("", _text(block.get("text"))).strip()
                found.append(TranscriptEvent(role, text, agent, day))
        elif block.get("type") == "tool_use" and isinstance(given := block.get("input"), dict):
            subject = given.get("command") or given.get("file_path") or given.get("notebook_path")
            call_id = _id(block.get("id"))
            tool = _id(block.get("name"))
            found.append(TranscriptEvent("call", _text(subject).strip(), agent, day, call_id, tool))
        elif block.get("type") == "tool_result":
            found += _result(block, "toolDenialKind" in row, agent, day)
    return found


def _typed_meanwhile(attachment: object) -> Row | None:
    """Return a message that the user typed while the agent worked. It gets no `user` row."""
    if not isinstance(attachment, dict) or attachment.get("type") != "queued_command":
        return None
    # Notices of background tasks and messages from other agents wait in the same queue.
    if attachment.get("isMeta") or attachment.get("commandMode", "prompt") != "prompt":
        return None
    origin = attachment.get("origin")
    if isinstance(origin, dict) and origin.get("kind") != "human":
        return None
    return {"content": attachment.get("prompt")}


def _result(block: Row, denied: bool, agent: str, day: str) -> list[TranscriptEvent]:
    text = "\n".join(_text(part.get("text")) for part in _blocks(block.get("content")))
    if len(text) > 2 * _OUTPUT_ENDS:  # cut at line ends, so that no secret is left in halves
        head = text[:_OUTPUT_ENDS].rpartition("\n")[0]
        tail = text[-_OUTPUT_ENDS:].partition("\n")[2]
        text = f"{head}\n{tail}"
    call_id = _id(block.get("tool_use_id"))
    if not block.get("is_error"):
        return [TranscriptEvent("worked", text, agent, day, call_id)]
    # A command that has an exit code did run, whatever its output says about permissions.
    if not denied and (text.startswith("Exit code") or not _DENIED.search(text)):
        return [TranscriptEvent("failed", text, agent, day, call_id)]
    found = [TranscriptEvent("denied", "", agent, day, call_id)]
    if feedback := _FEEDBACK.search(text):
        found.append(TranscriptEvent("user", text[feedback.end() :].strip(), agent, day))
    return found


def _blocks(content: object) -> list[Row]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if isinstance(content, list):
        return [part for part in content if isinstance(part, dict)]
    return []


def _id(value: object) -> str:
    return _text(value)[:_LONGEST_ID]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
