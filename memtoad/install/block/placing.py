"""Where a new block goes."""

from __future__ import annotations

import re

from memtoad.install.block.markers import (
    END,
    RULES_START,
)
from memtoad.install.block.reading import Page, read_page
from memtoad.text import markdown
from memtoad.text.front_matter import split_front_matter
from memtoad.text.lines import split_lines

_SECTION_START = re.compile(r"#{1,6}(\s.*)?|" + RULES_START)
_COMMENT = re.compile(r"<!--.*-->")


def place_for_block(text: str) -> int:
    """Return the line at which a title's introduction ends. Without a title, that is the top."""
    page = read_page(text)
    # In the masked text, so that a rule inside a code fence closes nothing.
    front = split_front_matter(markdown.mask(text)).front
    top = _next_text(page, len(split_lines(text[: len(front)])))
    start = _below_title(page, top)
    if start is None:
        return top
    for index in range(start, len(page.lines)):
        if _starts_section(page, index):
            while index > start and _COMMENT.fullmatch(page.shown[index - 1]):
                index -= 1  # such a comment belongs to the heading
            return index
    # A fence that is never closed would swallow a block at the end.
    if not markdown.mask(f"{text}\n\n{END}").endswith(END):
        return start
    return len(page.lines)


def _below_title(page: Page, top: int) -> int | None:
    """Return the first line of text after the title, if there is a title."""
    title = top
    while title < len(page.lines) and _COMMENT.fullmatch(page.shown[title]):
        title = _next_text(page, title + 1)
    if title < len(page.lines) and page.lines[title].startswith("# "):
        return _next_text(page, title + 1)
    if title + 1 < len(page.lines) and re.fullmatch("=+", page.shown[title + 1]):
        return _next_text(page, title + 2)
    return None


def _starts_section(page: Page, index: int) -> bool:
    if _SECTION_START.fullmatch(page.shown[index]):
        return True
    underline = "".join(page.shown[index + 1 : index + 2])
    stands_alone = bool(page.shown[index]) and not page.shown[index - 1]
    return stands_alone and bool(re.fullmatch("-+|=+", underline))


def _next_text(page: Page, index: int) -> int:
    while index < len(page.shown) and not page.shown[index]:
        index += 1
    return index
