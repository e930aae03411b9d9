"""Unified diffs in linear time. `difflib` alone takes minutes on a large import."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

_SMALL = 200


class _Aligned(difflib.SequenceMatcher):  # type: ignore[type-arg]
    """Lets difflib group changes that were already found."""

    def __init__(self, opcodes: list[Any]) -> None:
        self._opcodes = opcodes

    def get_opcodes(self) -> list[Any]:
        return self._opcodes


def unified(name: str, before: str, after: str) -> str:
    """Return the diff of one file."""
    if before == after:
        return ""
    old, new = _lines(before), _lines(after)
    out = [f"--- a/{name}\n+++ b/{name}\n"]
    for group in _Aligned(_opcodes(old, new)).get_grouped_opcodes(3):
        i1, i2, j1, j2 = group[0][1], group[-1][2], group[0][3], group[-1][4]
        out.append(f"@@ -{i1 + (i2 > i1)},{i2 - i1} +{j1 + (j2 > j1)},{j2 - j1} @@\n")
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                out += _signed(" ", old[i1:i2])
            else:
                out += [*_signed("-", old[i1:i2]), *_signed("+", new[j1:j2])]
    return "".join(out)


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _signed(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def _opcodes(old: list[str], new: list[str]) -> list[Any]:
    """Anchor on lines that occur once on each side, and compare what lies between them."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    same: list[tuple[int, int]] = []
    i = j = 0
    for at, line in enumerate([*old, ""]):
        to = places.get(line, -1) if line else len(new)
        if to >= j:
            if at > i and to > j:
                same += [(i + a, j + b) for a, b in _equal_lines(old[i:at], new[j:to])]
            same.append((at, to))
            i, j = at + 1, to + 1
    opcodes: list[Any] = []
    i = j = 0
    for at, to in same:
        if at > i or to > j:
            opcodes.append(["replace", i, at, j, to])
        if at < len(old):
            if not opcodes or opcodes[-1][0] != "equal":
                opcodes.append(["equal", at, at, to, to])
            opcodes[-1][2], opcodes[-1][4] = at + 1, to + 1
        i, j = at + 1, to + 1
    return opcodes


def _equal_lines(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[~n] != new[~n]), shorter - head)
    pairs = [(n, n) for n in range(head)]
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    if left and right and len(left) + len(right) < _SMALL:
        blocks = difflib.SequenceMatcher(None, left, right).get_matching_blocks()
        pairs += [(head + a + n, head + b + n) for a, b, size in blocks for n in range(size)]
    return pairs + [(len(old) - n, len(new) - n) for n in range(tail, 0, -1)]
