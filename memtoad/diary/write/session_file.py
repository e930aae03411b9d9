"""The session file as sections, so that changing one moves nothing else."""

from __future__ import annotations

from typing import Literal

from memtoad.diary.read import session
from memtoad.diary.read.starter import without_starter
from memtoad.diary.write.changes import Marker
from memtoad.text import dates, markdown
from memtoad.text.lines import blank_line_after, newline_of, with_newline

BLANK = "# Session Context\n\n## Current State\n\n## Most Recent Sessions\n\n## Open Items\n"

Part = Literal["state", "notes", "items"]
_HEADINGS: dict[Part, str] = {
    "state": "Current State",
    "notes": "Most Recent Sessions",
    "items": "Open Items",
}
# A section that is missing is made above the first of these.
_FOLLOWERS: dict[Part, tuple[session.Role, ...]] = {
    "state": ("notes", "note", "items"),
    "notes": ("note", "items"),
    "items": (),
}


class SessionFile:
    """Sections go by their index. The preamble is 0, and has no heading."""

    def __init__(self, sections: list[str], newline: str, mark: Marker) -> None:
        self.newline = newline
        self.changed = False
        self._sections = sections
        self._mark = mark

    @classmethod
    def of(cls, text: str, mark: Marker) -> SessionFile:
        """Split a file. A starter loses its placeholders."""
        return cls(markdown.sections(without_starter(text)), newline_of(text), mark)

    def stored(self, text: str) -> str:
        """Return new text as this file has to hold it."""
        return with_newline(self._mark(text), self.newline)

    def holding(self, *roles: session.Role) -> list[int]:
        """Return the sections that have one of the roles."""
        indexes = range(1, len(self._sections))
        return [index for index in indexes if session.role(self._sections[index]) in roles]

    def section_for(self, part: Part) -> int:
        """Return the section that takes new text, which is made if there is none."""
        if present := self.holding(part):
            return present[0]
        index = min(self.holding(*_FOLLOWERS[part]), default=len(self._sections))
        self.insert(index, f"## {_HEADINGS[part]}")
        return index

    def insert(self, index: int, section: str) -> None:
        """Add a section, which has no line ending of its own yet."""
        section += self.newline * (2 if index < len(self._sections) else 1)
        self._sections[index - 1] += blank_line_after(self._sections[index - 1], self.newline)
        self._sections.insert(index, section)

    def remove(self, index: int) -> None:
        """Take a section out."""
        del self._sections[index]
        self.changed = True

    def heading(self, index: int) -> str:
        """Return a section's heading."""
        return markdown.split_heading(self._sections[index])[0]

    def body(self, index: int) -> str:
        """Return a section from its heading's line ending on, without the gap that follows it."""
        _, body = markdown.split_heading(markdown.without_gap(self._sections[index]))
        return body

    def set_body(self, index: int, body: str) -> None:
        """Replace what `body` returns."""
        content, gap = markdown.split_gap(self._sections[index])
        heading, _ = markdown.split_heading(content)
        section = heading + body + (gap or self.newline)
        if section != self._sections[index]:
            self._sections[index] = section
            self.changed = True

    def text(self, updated: dates.Date) -> str:
        """Return the whole file, with a new date as its Last Updated."""
        text = "".join(self._sections)
        line = session.UPDATED.search(markdown.mask(text))
        if not line:
            preamble, *sections = self._sections
            gap = blank_line_after(preamble, self.newline)
            stamp = f"**Last Updated**: {updated.iso()}{self.newline * 2}"
            return preamble + gap + stamp + "".join(sections)
        start, end = line.span(1)
        if date := dates.find_date(line[1]):  # a remark beside the date stays
            end = start + date.end()
            start += date.start()
        return text[:start] + updated.iso() + text[end:]
