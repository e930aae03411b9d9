"""Markdown's blocks, list items and table rows, in the source's own words."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memtoad.text.markdown import LIST_MARKER

# Only the blocks matter, and parsing within lines would take most of the time.
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_ITEM_MARKER = re.compile(rf"\s*{LIST_MARKER}[ \t\xa0]*")


def block_tokens(text: str) -> list[Token]:
    """Parse the blocks. Text pasted from a web page has non-breaking spaces after its marks."""
    return _PARSER.parse(text.replace("\xa0", " "))


def unlisted(item: str) -> str:
    """Return a list item without its marker, and without the indent that the marker called for."""
    marker = _ITEM_MARKER.match(item)
    if not marker:
        return item
    return re.sub(rf"\n(?:\t| {{1,{marker.end()}}})", "\n", item[marker.end() :])


def cells(row: str) -> list[str]:
    """Split a table's row. The parser would drop the cells that have no column."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
