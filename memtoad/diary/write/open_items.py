"""Adding and closing the open items of the session file."""

from __future__ import annotations

import itertools
import re

from memtoad.diary.read.session import ITEM, item_pieces
from memtoad.diary.write.changes import ItemText
from memtoad.diary.write.identity import normalised
from memtoad.diary.write.report import Report, excerpt
from memtoad.diary.write.session_file import SessionFile
from memtoad.errors import MemtoadError
from memtoad.text import markdown

_NUMBER = r"[0-9]{1,9}"  # markdown allows a list nine digits
_NUMBERED = re.compile(r"(?P<indent> ?)\d+(?=[.)](?:\s|$))")


def close_items(
    file: SessionFile, items: list[str], wanted: list[ItemText], report: Report
) -> list[str]:
    """Remove the items that `wanted` names, and return those that stay open."""
    comparable = [normalised(item) for item in items]
    closed = set()
    for at, name in wanted:
        position = _find(comparable, name, at)
        if position is None:
            report.record(at, _shown(name), "skipped", "no open item says this")
            continue
        if name.strip().isdecimal():
            _require_numbered_in_order(file, position, at)
        closed.add(position)
        report.record(at, _shown(items[position]), "updated", "closed")
    if closed:
        _remove(file, closed)
    return [item for position, item in enumerate(items) if position not in closed]


def add_items(file: SessionFile, items: list[str], wanted: list[ItemText], report: Report) -> None:
    """Append the items that are not yet open."""
    known = {normalised(item) for item in items}
    fresh = []
    for at, text in wanted:
        if normalised(text) in known:
            report.record(at, _shown(text), "skipped", "already open")
        else:
            known.add(normalised(text))
            fresh.append(text)
            report.record(at, _shown(text), "added")
    if fresh:
        _append(file, fresh)


def renumbered(pieces: list[str]) -> list[str]:
    """Count each run of numbered items from 1."""
    result = []
    number = 0
    for piece in pieces:
        if found := _NUMBERED.match(piece):
            number += 1
            result.append(f"{found['indent']}{number}{piece[found.end() :]}")
        else:
            number = 0
            result.append(piece)
    return result


def _shown(text: str) -> str:
    return f"open item: {excerpt(text)}"


def _find(items: list[str], name: str, at: str) -> int | None:
    """Return the position of the item that has this text, this number or these words."""
    wanted = normalised(name)
    if wanted in items:
        return items.index(wanted)
    if not wanted:
        return None
    if re.fullmatch(_NUMBER, wanted):
        if 1 <= int(wanted) <= len(items):
            return int(wanted) - 1
        return None
    whole_words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    holders = [position for position, item in enumerate(items) if whole_words.search(item)]
    if len(holders) > 1:
        raise MemtoadError(
            "ambiguous", f"{at} matches {len(holders)} open items. Quote more of the one you mean."
        )
    return next(iter(holders), None)


def _require_numbered_in_order(file: SessionFile, position: int, at: str) -> None:
    """A list numbered by hand may show other numbers than `status` does."""
    markers = []
    for index in file.holding("items"):
        for piece in item_pieces(file.body(index)):
            if marker := ITEM.match(piece):
                markers.append(marker[0].strip(" .)\t"))
    if markers[position].isdecimal() and markers[position] != str(position + 1):
        raise MemtoadError(
            "ambiguous", f"{at}: the open items are not numbered in order. Give the item's text."
        )


def _remove(file: SessionFile, closed: set[int]) -> None:
    positions = itertools.count()  # they run on through all the sections of open items
    for index in file.holding("items"):
        kept = []
        for piece in item_pieces(file.body(index)):
            _, gap = markdown.split_gap(piece)
            if not ITEM.match(piece) or next(positions) not in closed:
                kept.append(piece)
            elif len(gap) > len(file.newline):  # it ended a group, so the one before it now does
                kept[-1] = markdown.without_gap(kept[-1]) + gap
        file.set_body(index, markdown.without_gap("".join(renumbered(kept))))


def _append(file: SessionFile, texts: list[str]) -> None:
    """Continue the list that ends the section, in its style, or start a numbered one."""
    index = file.section_for("items")
    body = file.body(index)
    if last := ITEM.match(item_pieces(body)[-1]):
        marker = _marker_after(last[0].strip())
        added = ""
    else:
        marker = "1."
        added = "\n"
    for text in texts:
        added += "\n" + markdown.hang(marker, markdown.escape(text), indent=len(f"{marker} "))
        marker = _marker_after(marker)
    file.set_body(index, body + file.stored(added))


def _marker_after(marker: str) -> str:
    if not marker[0].isdigit():
        return marker
    return f"{int(marker[:-1]) + 1}{marker[-1]}"
