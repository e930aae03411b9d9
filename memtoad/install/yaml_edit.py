"""Adding lines to a YAML file in plain block style, without a parser and keeping every byte."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memtoad.text.lines import BOM

_ADDED = " # added for Memtoad"  # on a key that goes again once nothing is below it
_STEP = 2
_PLAIN_KEY = re.compile(r" *([\w.-]+):(?:\s|$)")
_OPENS_BLOCK = re.compile(r" *[\w.-]+:(?:\s+#.*)?\s*$")


def with_block(text: str, keys: Sequence[str], block: str) -> str | None:
    """Put `block` first below the nested `keys`, or return None where that is not surely safe."""
    bom = BOM if text.startswith(BOM) else ""
    lines = _lines(text.removeprefix(bom))
    below = [number for number, line in enumerate(lines) if _has_content(line)]
    if below and lines[below[0]].rstrip() == "---":
        below = below[1:]
    place = len(lines)
    if lines and not lines[-1].endswith("\n"):  # nothing can follow such a line
        if not below:
            return None
        place = below[0]
    indent = _indent(lines[below[0]]) if below else 0
    missing = list(keys)
    while missing:
        members = _members(lines, below)
        if members is None:
            return None
        if missing[0] not in members:
            break
        parent = members[missing.pop(0)]
        if not _OPENS_BLOCK.match(lines[parent]) or not lines[parent].endswith("\n"):
            return None
        below = _children(lines, parent)
        place = parent + 1
        indent = _indent(lines[below[0]]) if below else _indent(lines[parent]) + _STEP
    if not missing and not _fits_beside(lines, below, block):
        return None
    newline = "\r\n" if "\r\n" in text else "\n"
    added = []
    for key in missing:
        added.append(f"{' ' * indent}{key}:{_ADDED}{newline}")
        indent += _STEP
    added += [" " * indent + line + newline for line in block.splitlines()]
    return bom + "".join(lines[:place] + added + lines[place:])


def without_emptied_keys(text: str) -> str:
    """Take out the keys that `with_block` added, unless something is below them."""
    bom = BOM if text.startswith(BOM) else ""
    lines = _lines(text.removeprefix(bom))
    for number in reversed(range(len(lines))):
        if lines[number].rstrip().endswith(_ADDED) and not _children(lines, number):
            del lines[number]
    return bom + "".join(lines)


def _members(lines: list[str], numbers: list[int]) -> dict[str, int] | None:
    """Return the line of each key of a mapping, or None unless all are distinct and bare."""
    members: dict[str, int] = {}
    for number in numbers:
        line = lines[number]
        if _indent(line) > _indent(lines[numbers[0]]) or (members and _is_item(line)):
            continue
        key = _PLAIN_KEY.match(line)
        if key is None or key[1] in members:
            return None
        members[key[1]] = number
    return members


def _children(lines: list[str], parent: int) -> list[int]:
    children = []
    for number in range(parent + 1, len(lines)):
        line = lines[number]
        if not _has_content(line):
            continue
        depth = _indent(line) - _indent(lines[parent])
        if depth < 0 or (depth == 0 and not _is_item(line)):  # a list need not be indented
            break
        children.append(number)
    return children


def _fits_beside(lines: list[str], siblings: list[int], block: str) -> bool:
    """Say whether the block is an item among items, or a new key among keys."""
    first = next(filter(_has_content, block.splitlines()))
    if _is_item(first):
        return not siblings or _is_item(lines[siblings[0]])
    members = _members(lines, siblings)
    return members is not None and first.partition(":")[0] not in members


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _is_item(line: str) -> bool:
    return line.split()[0] == "-"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
