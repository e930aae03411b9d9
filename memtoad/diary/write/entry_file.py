"""Where entries sit in their file, so that changing one moves nothing else."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memtoad.diary.model import ENTRY_FILES, Entry
from memtoad.diary.read.entries import entry_content, is_entry
from memtoad.diary.read.starter import without_starter
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import blank_line_after, newline_of, with_newline

SEPARATOR = "\n\n---\n\n"
_BLANK = {"decision": "# Architectural Decisions\n", "lesson": "# Lessons Learned\n"}
_OTHER_TEXT = re.compile(r"(?m)^(?:# |-{3,}[ \t]*\r?$)")


@dataclass
class _Slot:
    """An entry, and what follows it up to the next heading. Empty content takes the entry out."""

    content: str
    rest: str = ""


class EntryFile:
    """The decisions or the lessons, as text that can be edited entry by entry."""

    def __init__(self, kind: str, text: str, entries: list[Entry]) -> None:
        self.name = ENTRY_FILES[kind]
        self.changed = False
        self._newline = newline_of(text)
        self._slots: dict[tuple[str, int], _Slot] = {}
        self._new: list[Entry] = []
        preamble, *sections = markdown.sections(without_starter(text or _BLANK[kind]))
        self._layout: list[_Slot | str] = [preamble]
        waiting = (entry for entry in entries if entry.kind == kind and not entry.digest)
        for section in sections:
            if is_entry(section):
                content = _own_text(section)
                entry = next(waiting)
                self._slots[entry.key, entry.line] = slot = _Slot(content, section[len(content) :])
                self._layout.append(slot)
            else:
                self._layout.append(section)

    def content(self, entry: Entry) -> str:
        """Return an entry's text as the edits so far leave it."""
        if entry.digest:
            raise MemtoadError(
                "digest",
                f"{entry.slug} is a digest whose full text is in diary/memstore/. Change it there.",
            )
        return self._slots[entry.key, entry.line].content

    def add(self, entry: Entry) -> None:
        """Put an entry on top."""
        self._slots[entry.key, entry.line] = _Slot(entry.text)
        self._new.append(entry)
        self.changed = True

    def rewrite(self, entry: Entry, content: str) -> None:
        """Change an entry's text, or with none remove it."""
        if "\r" not in content:
            content = with_newline(content, self._newline)
        self._slots[entry.key, entry.line].content = content
        self.changed = True

    def text(self) -> str:
        """Return the whole file."""
        layout, newline = self._layout, self._newline
        pieces = [part if isinstance(part, str) else _joined(part) for part in layout]
        if not pieces[-1] and len(pieces) > 1:  # the last entry was folded away
            last = max(index for index, piece in enumerate(pieces) if piece or not index)
            pieces[last] = markdown.split_gap(pieces[last])[0] + newline
        newest_first = sorted(self._new, key=lambda entry: entry.day, reverse=True)
        contents = [
            content
            for entry in newest_first
            if (content := self._slots[entry.key, entry.line].content)
        ]
        if not contents:
            return "".join(pieces)
        top = next((i for i, part in enumerate(layout) if isinstance(part, _Slot)), len(layout))
        above, below = "".join(pieces[:top]), "".join(pieces[top:])
        added = SEPARATOR.join(contents) + (SEPARATOR if below else "\n")
        gap = blank_line_after(above, newline)
        text = above + gap + with_newline(added, newline) + below
        kept = sum(isinstance(part, str) or bool(part.content) for part in layout)
        if len(markdown.sections(text)) != len(contents) + kept:
            raise MemtoadError(
                "unclosed_fence",
                f"{self.name} has a code fence or comment that is never closed, and it would "
                "hide the new entry. Close it and save again.",
            )
        return text


def _own_text(section: str) -> str:
    """Return what a rewrite may replace. Text past a rule or a title may not be this entry's."""
    content = entry_content(section)
    masked = markdown.mask(content)
    other = _OTHER_TEXT.search(masked) if "---" in masked or "\n# " in masked else None
    if other and not re.search(rf"(?m)^{markdown.FIELD}", masked[other.start() :]):
        return markdown.split_gap(content[: other.start()])[0]
    return content


def _joined(slot: _Slot) -> str:
    if slot.content:
        return slot.content + slot.rest
    return slot.rest.lstrip("\r\n") if markdown.split_gap(slot.rest)[0] else ""
