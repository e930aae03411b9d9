"""Editing the index, hubs and archive line by line, leaving every other byte as it is."""

import re

from memtoad.text import markdown
from memtoad.text.lines import BOM, blank_line_after, newline_of, one_line, with_newline
from memtoad_tools.native import layout
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pointers import Pointer, visible_lines

HEADING = re.compile(r"#{1,6}\s")
_TITLES: dict[layout.Role, str] = {"index": "Memory", "archive": "Memory Archive"}
# A pointer can follow these without a blank line: an item, its continuation or a subheading.
_IN_A_LIST = re.compile(rf"\s|##|{markdown.LIST_MARKER}\s")


class ListingEdits:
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
        text = self._memory.listings.get(file, "")
        pieces = []
        done = 0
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
    return [(line.start, line.text.strip()) for line in lines if HEADING.match(line.text)]


def with_section(text: str, heading: str, lines: list[str], *, on_top: bool = False) -> str:
    """Add lines to the index below `heading`. A missing one goes to the end, or `on_top`."""
    text = text or f"# {_TITLES['index']}\n"
    visible = [line for line in visible_lines(text) if line.text.strip()]
    section_end = None
    for line in visible:
        if section_end is not None and HEADING.match(line.text):
            break
        if section_end is not None or line.text.strip() == heading:
            section_end = line.end
    if section_end is not None:
        return _insert(text, section_end, lines)
    if on_top and visible:
        first = visible[0]
        below_title = first.end if first.text.startswith("# ") else first.start
        return _insert(text, below_title, [heading, *lines, ""])
    return _insert(text, len(text), [heading, *lines])


def _insert(text: str, offset: int, lines: list[str]) -> str:
    above = text[:offset]
    newline = newline_of(text)
    if above.removeprefix(BOM):
        last = above.rstrip().rpartition("\n")[2]
        if lines[0].startswith("#") or not _IN_A_LIST.match(last):
            above += blank_line_after(above, newline)
        elif not above.endswith(("\n", "\r")):
            above += newline
    return above + with_newline("\n".join(lines) + "\n", newline) + text[offset:]
