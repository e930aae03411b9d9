"""Editing the index, hubs and archive line by line, leaving every other byte as it is."""

import re

from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import BOM, blank_line_after, newline_of, one_line, with_newline
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pointers import Pointer, visible_lines

_TITLES = {"index": "Memory", "archive": "Memory Archive"}


class Draft:
    """Collects edits to one `Memory`, and writes nothing."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._replaced: dict[str, dict[Pointer, str]] = {}
        self._added: dict[str, list[str]] = {}
        self._titles: dict[str, str] = {}

    def remove(self, pointer: Pointer) -> str:
        """Take a pointer out, and return its lines exactly."""
        edits = self._replaced.setdefault(pointer.file, {})
        text = edits.get(pointer) or self._original(pointer)
        edits[pointer] = ""
        return text.rstrip("\r\n")

    def reword(self, pointer: Pointer, line: str) -> None:
        """Replace a pointer's first line."""
        rest = re.sub(r"\A[^\r\n]*", "", self._original(pointer))
        self._replaced.setdefault(pointer.file, {})[pointer] = line + rest

    def add(self, file: str, line: str, title: str = "") -> None:
        """Add a pointer at the end of a listing. A new hub needs a `title`."""
        self._added.setdefault(file, []).append(line)
        self._titles[file] = _TITLES.get(layout.role(file), title)

    def _original(self, pointer: Pointer) -> str:
        return self._memory.listings[pointer.file][pointer.start : pointer.end]

    def texts(self) -> dict[str, str]:
        """Return the new text of each listing that was edited."""
        return {file: self._text(file) for file in {**self._replaced, **self._added}}

    def _text(self, file: str) -> str:
        text, pieces, done = self._memory.listings.get(file, ""), [], 0
        edits = self._replaced.get(file, {})
        for pointer in sorted(edits, key=lambda pointer: pointer.start):
            pieces += [text[done : pointer.start], edits[pointer]]
            done = pointer.end
        text = "".join(pieces) + text[done:]
        if file not in self._added:
            return text
        if file not in self._memory.listings:
            text = f"# {one_line(self._titles[file])}\n"
        return _insert(text, len(text), self._added[file])


def headings(text: str) -> list[tuple[int, str]]:
    """Return the offset and the text of each heading."""
    lines = visible_lines(text)
    return [(start, line.strip()) for start, _, line in lines if re.match(r"#{1,6}\s", line)]


def with_section(text: str, heading: str, lines: list[str], *, on_top: bool = False) -> str:
    """Add lines to the index below `heading`. A missing one goes to the end, or `on_top`."""
    text = text or f"# {_TITLES[layout.role(INDEX)]}\n"
    visible = [line for line in visible_lines(text) if line[2].strip()]
    at = next((i for i, line in enumerate(visible) if line[2].strip() == heading), None)
    if at is not None:
        while at + 1 < len(visible) and not re.match(r"#{1,6}\s", visible[at + 1][2]):
            at += 1
        return _insert(text, visible[at][1], lines)
    if on_top and visible:
        start, end, first = visible[0]
        return _insert(text, end if first.startswith("# ") else start, [heading, *lines, ""])
    return _insert(text, len(text), [heading, *lines])


def _insert(text: str, offset: int, lines: list[str]) -> str:
    above, newline = text[:offset], newline_of(text)
    if above.removeprefix(BOM):
        last = above.rstrip().rpartition("\n")[2]
        if lines[0].startswith("#") or not re.match(rf"\s|##|{markdown.LIST_MARKER}\s", last):
            above += blank_line_after(above, newline)
        elif not above.endswith(("\n", "\r")):
            above += newline
    return above + with_newline("\n".join(lines) + "\n", newline) + text[offset:]


def require_merged(memory: Memory) -> None:
    """Refuse to move lines between the two sides of an unfinished merge."""
    for name, text in memory.listings.items():
        if lines := markdown.conflict_lines(text):
            raise MemtoadError(
                "conflict",
                f"{memory.folder}/{name}:{lines[0]}: a merge conflict. Resolve it and try again.",
            )
