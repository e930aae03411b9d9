"""Changing one part of a JSON file while every other byte stays."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Path = Sequence[str | int]

_SEPARATOR = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


def load(text: str, name: str) -> dict[str, Any]:
    """Parse a settings file. An empty one counts as an empty object."""
    try:
        value = json.loads(text.removeprefix(BOM).rstrip() or "{}")
    except json.JSONDecodeError as error:
        raise MemtoadError(
            "bad_settings",
            f"{name}:{error.lineno}: this is not valid JSON ({error.msg}). Correct it; comments "
            "and trailing commas are not allowed.",
        ) from None
    require(value, dict, name, "the whole file")
    return dict(value)


def require(value: object, kind: type, name: str, what: str) -> None:
    """Refuse a value of the wrong type."""
    if not isinstance(value, kind):
        wanted = "an object" if kind is dict else "a list"
        raise MemtoadError("bad_settings", f"{name}: {what} must be {wanted}. Correct it.")


def add(text: str, path: Path, key: str | None, value: object) -> str:
    """Append to the object (with `key`) or the list at `path`, in the file's own layout."""
    if not text.removeprefix(BOM).strip():
        text += "{}\n"
    start = _locate(text, path)
    members, end = _members(text, start)
    newline = "\r\n" if "\r\n" in text else "\n"
    first_indent = re.search(r"\n([ \t]+)\S", text)
    unit = first_indent[1] if first_indent else "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    if members:
        last, close = members[-1][1], members[-1][3]
        lead = text[len(text[:last].rstrip()) : last]
    else:
        lead, close = newline + unit * (len(path) + 1), start + 1
    if "\n" in lead:
        line_start = newline + lead.rpartition("\n")[2]
        piece = line_start + label + json.dumps(value, indent=unit).replace("\n", line_start)
    else:
        piece = lead + label + json.dumps(value)
    if members:
        return f"{text[:close]},{piece}{text[close:]}"
    return text[:close] + piece + newline + unit * len(path) + text[end:]


def remove(text: str, path: Path) -> str:
    """Take out the member at `path`. This undoes `add`."""
    start = _locate(text, path[:-1])
    members, end = _members(text, start)
    index = max(i for i, member in enumerate(members) if member[0] == path[-1])
    if len(members) == 1:
        return text[: start + 1] + text[end:]
    if index:
        return text[: members[index - 1][3]] + text[members[index][3] :]
    return text[: members[0][1]] + text[members[1][1] :]


def _skip(text: str, at: int) -> int:
    found = _SEPARATOR.match(text, at)
    return found.end() if found else at


def _locate(text: str, path: Path) -> int:
    at = _skip(text, 0)
    for step in path:
        at = [member[2] for member in _members(text, at)[0] if member[0] == step][-1]
    return at


def _members(text: str, start: int) -> tuple[list[tuple[str | int, int, int, int]], int]:
    """Return each member's key, start, value start and end, and the closing bracket's place."""
    members: list[tuple[str | int, int, int, int]] = []
    at = _skip(text, start + 1)
    while text[at] not in "]}":
        key, value = len(members), at
        if text[start] == "{":
            key, value = _DECODER.raw_decode(text, at)
            value = _skip(text, value)
        end = _DECODER.raw_decode(text, value)[1]
        members.append((key, at, value, end))
        at = _skip(text, end)
    return members, at
