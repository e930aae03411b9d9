"""Changing one part of a JSON file while every other byte stays."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM, newline_of

# The keys and list indexes that lead from the top of a file to a value.
Route = Sequence[Union[str, int]]

_SEPARATOR = re.compile(r"[\s,:\ufeff]*")
_PRETTIER_WIDTH = 80
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """Where an item of a list, or a key with its value, stands in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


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
    _require(value, dict, name, "the whole file")
    return dict(value)


def lookup(text: str, keys: Sequence[str], kind: type, name: str) -> Any:
    """Return the object or the list below the nested `keys`. A missing one is empty."""
    value: Any = load(text, name)
    for depth, key in enumerate(keys, 1):
        wanted = kind if depth == len(keys) else dict
        value = value.get(key, wanted())
        _require(value, wanted, name, f'"{".".join(keys[:depth])}"')
    return value


def set_default(text: str, keys: Sequence[str], value: object, name: str) -> str:
    """Put a value below the nested `keys`, unless one is there."""
    *above, key = keys
    if key in lookup(text, above, dict, name):
        return text
    if above and above[-1] not in lookup(text, above[:-1], dict, name):
        return set_default(text, above, {key: value}, name)
    return _add(text, above, key, value)


def extend(text: str, keys: Sequence[str], items: Sequence[object], name: str) -> str:
    """Add to the list below the nested `keys`, which need not exist yet."""
    if keys[-1] not in lookup(text, keys[:-1], dict, name):
        return set_default(text, keys, items, name)
    lookup(text, keys, list, name)  # refuses anything but a list
    for item in items:
        text = _add(text, keys, None, item)
    return text


def remove(text: str, route: Route) -> str:
    """Take out the member at `route`, together with each container that holds nothing else."""
    opening = _locate(text, route[:-1])
    members, closing = _members(text, opening)
    if len(members) == 1:
        if len(route) > 1:
            return remove(text, route[:-1])
        return text[: opening + 1] + text[closing:]
    index = _index_of(members, route[-1])
    if index == 0:  # its comma comes after it
        return text[: members[0].start] + text[members[1].start :]
    return text[: members[index - 1].end] + text[members[index].end :]


def _require(value: object, kind: type, name: str, what: str) -> None:
    if not isinstance(value, kind):
        wanted = "an object" if kind is dict else "a list"
        raise MemtoadError("bad_settings", f"{name}: {what} must be {wanted}. Correct it.")


def _add(text: str, route: Route, key: str | None, value: object) -> str:
    """Append to the object (with `key`) or the list at `route`, in the file's own layout."""
    if not text.removeprefix(BOM).strip():
        text += "{}\n"
    opening = _locate(text, route)
    members, closing = _members(text, opening)
    newline = newline_of(text)
    indent = _indent_of(text)
    label = "" if key is None else f"{json.dumps(key)}: "
    if not members:
        outer = newline + indent * len(route)
        member = _on_new_lines(label, value, outer + indent, indent)
        return text[: opening + 1] + member + outer + text[closing:]
    last = members[-1]
    above = text[: last.start]
    space_before_last = above[len(above.rstrip()) :]
    if "\n" in space_before_last:
        _, _, margin = space_before_last.rpartition("\n")
        member = _on_new_lines(label, value, newline + margin, indent)
    elif key is None and (spread := _spread_list(text, opening, value)):
        return _add(spread, route, key, value)
    else:
        member = space_before_last + label + json.dumps(value)
    return f"{text[: last.end]},{member}{text[last.end :]}"


def _spread_list(text: str, opening: int, value: object) -> str | None:
    """Give each item a line, as Prettier would, if a list on a line of its own gets too long."""
    members, closing = _members(text, opening)
    line = text[text.rfind("\n", 0, opening) + 1 : closing]
    alone = re.fullmatch(r'([ \t]+)"\w+": \[.*', line)
    if not alone or len(f"{line}, {json.dumps(value)}]") <= _PRETTIER_WIDTH:
        return None
    outer = newline_of(text) + alone[1]
    items = [outer + _indent_of(text) + text[member.start : member.end] for member in members]
    return text[: opening + 1] + ",".join(items) + outer + text[closing:]


def _indent_of(text: str) -> str:
    first_indented = re.search(r"\n([ \t]+)\S", text)
    return first_indented[1] if first_indented else "  "


def _on_new_lines(label: str, value: object, line_start: str, indent: str) -> str:
    text = json.dumps(value, indent=indent)
    # Prettier keeps a server's one short argument on one line.
    text = re.sub(r'(?<="args": )\[\n\s*(".*")\n\s*\]', r"[\1]", text)
    return line_start + label + text.replace("\n", line_start)


def _locate(text: str, route: Route) -> int:
    at = _skip_separators(text, 0)
    for key in route:
        members, _ = _members(text, at)
        at = members[_index_of(members, key)].value_start
    return at


def _index_of(members: list[_Member], key: str | int) -> int:
    """Of a key that is there twice, a JSON parser takes the last."""
    return max(index for index, member in enumerate(members) if member.key == key)


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Return the members of the object or list at `opening`, and its closing bracket's place."""
    members: list[_Member] = []
    at = _skip_separators(text, opening + 1)
    while text[at] not in "]}":
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, at)
            value_start = _skip_separators(text, key_end)
        else:
            key = len(members)
            value_start = at
        _, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(key, at, value_start, end))
        at = _skip_separators(text, end)
    return members, at


def _skip_separators(text: str, at: int) -> int:
    found = _SEPARATOR.match(text, at)
    return found.end() if found else at
