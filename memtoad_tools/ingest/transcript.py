"""Streaming a transcript as the few kinds of event that lessons come from."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memtoad.files import MEGABYTE

# Parsed JSON can take 40 times its size. Longer lines hold screenshots and whole files.
LINE_LIMIT = 2 * MEGABYTE
_OUTPUT_ENDS = 4000
_INJECTED = re.compile(r"<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z)", re.S)
_DENIED = re.compile(
    r"doesn't want to (?:proceed|take this action)|(?:needs|requires) approval|hook error"
    r"|requested permissions|Permission to use|Request interrupted|<tool_use_error>"
)
_FEEDBACK = re.compile(r"the user said:|user provided the following reason[^:]*:", re.I)
Row = dict[str, Any]


@dataclass
class Tally:
    """What was read and what was passed over. `advance` is told of the bytes as they go by."""

    lines: int = 0
    broken: int = 0
    oversized: int = 0
    unreadable: list[str] = field(default_factory=list)
    advance: Callable[[int], None] = lambda _: None


@dataclass(frozen=True)
class Event:
    """`kind` is `user`, `assistant`, `call`, `worked`, `failed` or `denied`.

    The `text` of a call is its command or its file. `agent` tells subagents from the session.
    """

    kind: str
    text: str
    agent: str = ""
    day: str = ""
    call_id: str = ""
    tool: str = ""


def rows(path: Path, tally: Tally) -> Iterator[Row]:
    """Yield each line's object, holding no more than one bounded line at a time."""
    try:
        with path.open("rb") as file:
            while line := file.readline(LINE_LIMIT):
                tally.advance(len(line))
                if len(line) == LINE_LIMIT and not line.endswith(b"\n"):
                    while line and not line.endswith(b"\n"):
                        line = file.readline(LINE_LIMIT)
                        tally.advance(len(line))
                    tally.lines += 1
                    tally.oversized += 1
                elif line.strip():
                    tally.lines += 1
                    if (row := _parsed(line)) is None:
                        tally.broken += 1
                    else:
                        yield row
                        row.clear()  # or two large rows would be alive during the next parse
    except OSError as error:
        tally.unreadable.append(f"{path}: {error.strerror}")


def _parsed(line: bytes) -> Row | None:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def events(row: Row) -> list[Event]:
    """Return what one row says. Bookkeeping, summaries and odd shapes say nothing."""
    role, message = row.get("type"), row.get("message")
    if role not in ("user", "assistant") or not isinstance(message, dict):
        return []
    if row.get("isMeta") or row.get("isCompactSummary") or row.get("isApiErrorMessage"):
        return []
    agent = (_text(row.get("agentId"))[:100] or "subagent") if row.get("isSidechain") else ""
    day = _text(row.get("timestamp"))[:10]
    found = []
    for block in _blocks(message.get("content")):
        if block.get("type") == "text":
            # A subagent's "user" is the model that started it.
            if role == "assistant" or not agent:
                text = _INJECTED.sub("", _text(block.get("text"))).strip()
                found.append(Event(role, text, agent, day))
        elif block.get("type") == "tool_use" and isinstance(given := block.get("input"), dict):
            subject = given.get("command") or given.get("file_path") or given.get("notebook_path")
            call_id, tool = _text(block.get("id"))[:100], _text(block.get("name"))[:100]
            found.append(Event("call", _text(subject).strip(), agent, day, call_id, tool))
        elif block.get("type") == "tool_result":
            found += _result(block, "toolDenialKind" in row, agent, day)
    return found


def _result(block: Row, denied: bool, agent: str, day: str) -> list[Event]:
    text = "\n".join(_text(part.get("text")) for part in _blocks(block.get("content")))
    if len(text) > 2 * _OUTPUT_ENDS:  # cut at line ends, so that no secret is left in halves
        head, tail = text[:_OUTPUT_ENDS], text[-_OUTPUT_ENDS:]
        text = head.rpartition("\n")[0] + "\n" + tail.partition("\n")[2]
    call_id = _text(block.get("tool_use_id"))[:100]
    if not block.get("is_error"):
        return [Event("worked", text, agent, day, call_id)]
    if not denied and (text.startswith("Exit code") or not _DENIED.search(text)):
        return [Event("failed", text, agent, day, call_id)]
    feedback = [Event("user", said.strip(), agent, day) for said in _FEEDBACK.split(text, 1)[1:]]
    return [Event("denied", "", agent, day, call_id), *feedback]


def _blocks(content: object) -> list[Row]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
