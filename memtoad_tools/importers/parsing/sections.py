"""Splitting another tool's markdown at its headings."""

import re
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt

from memtoad.text import markdown

_BLOCKS = MarkdownIt().disable("inline")


@dataclass(frozen=True)
class Section:
    """A heading and the text up to the next one. The text before any heading has level 0."""

    level: int
    title: str
    body: str

    @property
    def labelled(self) -> str:
        """The section as prose, since a diary entry cannot hold headings."""
        colon = ":" if self.title and not self.title.endswith((":", "?")) else ""
        return f"{self.title}{colon}\n{self.body}".strip()


def split_sections(text: str) -> list[Section]:
    """Return the text before the first heading, and then each section. Code is not searched."""
    lines = text.split("\n")
    sections = []
    level, title, start = 0, "", 0
    # An HTML tag would hide a heading right below it, so the parser is shown a quote instead.
    for token, content in pairwise(_BLOCKS.parse(re.sub(r"(?m)^<(?!!--)", ">", text))):
        # Several lines above a `---` are meant as a paragraph and a rule.
        is_heading = token.type == "heading_open" and "\n" not in content.content
        if is_heading and token.level == 0 and token.map:
            sections.append(Section(level, title, _body(lines[start : token.map[0]])))
            level, title, start = int(token.tag[1]), content.content, token.map[1]
    return [*sections, Section(level, title, _body(lines[start:]))]


def _body(lines: list[str]) -> str:
    """Drop the blank lines and the `---` that only lead up to the next heading."""
    return markdown.without_gap("\n".join(["", *lines, ""])).strip()
