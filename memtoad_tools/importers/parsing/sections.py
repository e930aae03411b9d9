"""Splitting another tool's markdown at its headings."""

import re
from dataclasses import dataclass

from memtoad.text import markdown
from memtoad.text.lines import one_line

_HEADING = re.compile(
    r"^ {0,3}(?P<marks>#{1,6})[ \t]+(?P<title>[^\n]*)"  # ## Title
    r"|(?:\A|(?<=\n\n))(?P<underlined>\w[^\n]*)\n(?P<rule>={3,}|-{3,})[ \t]*$",  # Title, then ===
    re.M,
)
_UNDERLINE_LEVELS = {"=": 1, "-": 2}


@dataclass(frozen=True)
class Section:
    """A heading and the text up to the next one. The text before any heading has level 0."""

    level: int
    title: str
    body: str

    @property
    def labelled(self) -> str:
        """The section as prose, since a diary entry cannot hold headings."""
        if not self.title:
            return self.body
        label = self.title
        if not label.endswith((":", "?")):
            label += ":"
        return f"{label}\n{self.body}".strip()


def split_sections(text: str) -> list[Section]:
    """Return the text before the first heading, and then each section. Code is not searched."""
    headings = list(_HEADING.finditer(markdown.mask(text)))
    ends = [heading.start() for heading in headings] + [len(text)]
    sections = [Section(0, "", _body(text[: ends[0]]))]
    for heading, end in zip(headings, ends[1:], strict=True):
        if heading["marks"]:
            level = len(heading["marks"])
            group = "title"
        else:
            level = _UNDERLINE_LEVELS[heading["rule"][0]]
            group = "underlined"
        title = text[heading.start(group) : heading.end(group)]  # the match has its code masked
        title = re.sub(r" #+$", "", one_line(title))  # ## Title ##
        sections.append(Section(level, title, _body(text[heading.end() : end])))
    return sections


def _body(text: str) -> str:
    """Drop the blank lines and the `---` that only lead up to the next heading."""
    content, _gap = markdown.split_gap(text)
    return content.strip()
