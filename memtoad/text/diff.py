"""Unified diffs in linear time. `difflib` alone takes minutes on a large import."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.text.lines import split_lines

_CONTEXT = 3
_FEW_LINES = 200  # up to here, difflib's quadratic search is quick


class _Change(NamedTuple):
    """The lines `old` give way to the lines `new`. Either range may be empty."""

    old: range
    new: range


def unified(name: str, before: str, after: str) -> str:
    """Return the diff of one file."""
    if before == after:
        return ""
    old, new = split_lines(before), split_lines(after)
    lines = [f"--- a/{name}\n+++ b/{name}\n"]
    for hunk in _hunks(_changes(old, new)):
        lines += _hunk_lines(hunk, old, new)
    return "".join(lines)


def _hunks(changes: Iterator[_Change]) -> list[list[_Change]]:
    """Group the changes whose context would touch."""
    hunks: list[list[_Change]] = []
    for change in changes:
        if hunks and change.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    return hunks


def _hunk_lines(hunk: list[_Change], old: list[str], new: list[str]) -> Iterator[str]:
    first, last = hunk[0], hunk[-1]
    above = min(_CONTEXT, first.old.start)
    below = min(_CONTEXT, len(old) - last.old.stop)
    old_span = range(first.old.start - above, last.old.stop + below)
    new_span = range(first.new.start - above, last.new.stop + below)
    yield f"@@ -{_place(old_span)} +{_place(new_span)} @@\n"
    done = old_span.start
    for change in hunk:
        yield from _signed(" ", old[done : change.old.start])
        yield from _signed("-", old[change.old.start : change.old.stop])
        yield from _signed("+", new[change.new.start : change.new.stop])
        done = change.old.stop
    yield from _signed(" ", old[done : old_span.stop])


def _place(span: range) -> str:
    if not span:  # the format places an empty span by the line before it
        return f"{span.start},0"
    return f"{span.start + 1},{len(span)}"


def _signed(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line
        if not line.endswith(("\n", "\r")):
            yield "\n\\ No newline at end of file\n"


def _changes(old: list[str], new: list[str]) -> Iterator[_Change]:
    """Anchor on lines that occur once on each side, and compare what lies between them."""
    in_old, in_new = Counter(old), Counter(new)
    anchors = {line: at for at, line in enumerate(new) if in_new[line] == in_old[line] == 1}
    old_start = new_start = 0
    for old_at, line in enumerate(old):
        new_at = anchors.get(line, -1)
        if new_at < new_start:  # not an anchor, or one that has moved up
            continue
        if old[old_start:old_at] != new[new_start:new_at]:
            yield from _refined(range(old_start, old_at), range(new_start, new_at), old, new)
        old_start, new_start = old_at + 1, new_at + 1
    yield from _refined(range(old_start, len(old)), range(new_start, len(new)), old, new)


def _refined(left: range, right: range, old: list[str], new: list[str]) -> Iterator[_Change]:
    """Take the lines that are the same out of a stretch without anchors."""
    while left and right and old[left[0]] == new[right[0]]:
        left, right = left[1:], right[1:]
    while left and right and old[left[-1]] == new[right[-1]]:
        left, right = left[:-1], right[:-1]
    if len(left) + len(right) >= _FEW_LINES:
        yield _Change(left, right)
        return
    matcher = difflib.SequenceMatcher(None, [old[at] for at in left], [new[at] for at in right])
    for tag, left_start, left_stop, right_start, right_stop in matcher.get_opcodes():
        if tag != "equal":
            yield _Change(left[left_start:left_stop], right[right_start:right_stop])
