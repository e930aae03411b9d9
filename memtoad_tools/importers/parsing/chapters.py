"""A markdown document as its title and its top sections, each with all that is nested in it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.parsing.sections import Section, split_sections

_NUMBERING = re.compile(r"^\d{1,2}[.)] +")


@dataclass
class Chapter:
    """`head` is the section that opens it. That of the text before any chapter has no title."""

    head: Section
    nested: list[Section] = field(default_factory=list)

    @property
    def title(self) -> str:
        """The heading without its number."""
        return _NUMBERING.sub("", self.head.title)

    @property
    def body(self) -> str:
        """All that stands below the heading, as prose."""
        return paragraphs(self.head.body, *(section.labelled for section in self.nested))

    @property
    def labelled(self) -> str:
        """The heading and all below it, as prose."""
        return Section(self.head.level, self.title, self.body).labelled


def split_chapters(text: str) -> tuple[str, list[Chapter]]:
    """Return the title, which is a first heading above all the others, and the chapters."""
    lead, *sections = split_sections(text)
    title = ""
    if sections and all(section.level > sections[0].level for section in sections[1:]):
        title = sections[0].title
        lead = Section(0, "", paragraphs(lead.body, sections[0].body))
        sections = sections[1:]
    chapters: list[Chapter] = []
    for section in sections:
        if chapters and section.level > chapters[-1].head.level:
            chapters[-1].nested.append(section)
        else:
            chapters.append(Chapter(section))
    if lead.body:
        chapters.insert(0, Chapter(lead))
    return title, chapters


def by_place(chapters: list[Chapter], source: str) -> dict[str, Chapter]:
    """Name each chapter by its title, so that a later import knows it wherever it has moved."""
    placed = {}
    seen: Counter[str] = Counter()
    for chapter in chapters:
        place = f"{source}, {chapter.title}" if chapter.title else source
        seen[place] += 1
        if seen[place] > 1:
            place = f"{place} #{seen[place]}"
        placed[place] = chapter
    return placed
