"""A file as a tree of headings and blocks, which hold the source's own lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from markdown_it.token import Token

from memtoad.text.lines import one_line
from memtoad_tools.importers.parsing.blocks import block_tokens, unlisted

BlockKind = Literal["prose", "item", "table", "comment"]


@dataclass(frozen=True)
class Block:
    """A paragraph, a fence, a table, or a list item with all that is nested in it."""

    kind: BlockKind
    line: int
    text: str

    @property
    def content(self) -> str:
        """The text, without an item's marker and the indentation that goes with it."""
        return unlisted(self.text) if self.kind == "item" else self.text


@dataclass(eq=False)
class Section:
    """A heading and what stands under it. The file itself has level 0."""

    title: str
    level: int
    line: int
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        """Yield this section and all below it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()


def parse_outline(text: str) -> Section:
    """Put each line that has a word into one heading or block."""
    lines = text.split("\n")
    tokens = block_tokens(text)
    has_hashes = any(token.type == "heading_open" and token.markup == "##" for token in tokens)
    path = [Section("", 0, 1)]
    done = 0
    for index, token in enumerate(tokens):
        if not token.map or not _starts_block(token):
            continue
        start, end = token.map
        _add_block(path[-1], "prose", lines, done, start)  # link definitions have no token
        done = end
        if token.type != "heading_open":
            _add_block(path[-1], _kind_of(token), lines, start, end)
        elif token.markup == "-" and (has_hashes or end - start > 2):
            # The author meant a rule below a paragraph, and left out the blank line.
            _add_block(path[-1], "prose", lines, start, end - 1)
        else:
            section = Section(one_line(tokens[index + 1].content), int(token.tag[1]), start + 1)
            while path[-1].level >= section.level:
                path.pop()
            path[-1].children.append(section)
            path.append(section)
    _add_block(path[-1], "prose", lines, done, len(lines))
    return path[0]


def joined(blocks: list[Block]) -> str:
    """Return blocks as they stood in the file. Only adjacent lines stay adjacent."""
    pieces = []
    next_line = 0
    for block in blocks:
        pieces += ["\n" if block.line == next_line else "\n\n", block.text]
        next_line = block.line + block.text.count("\n") + 1
    return "".join(pieces[1:])


def _starts_block(token: Token) -> bool:
    if token.type == "list_item_open":
        return token.level == 1
    return token.level == 0 and not token.type.endswith("list_open")


def _kind_of(token: Token) -> BlockKind:
    if token.type == "list_item_open":
        return "item"
    if token.type == "table_open":
        return "table"
    html = token.content.strip()
    if token.type == "html_block" and html.startswith("<!--") and html.endswith("-->"):
        return "comment"
    return "prose"


def _add_block(section: Section, kind: BlockKind, lines: list[str], start: int, end: int) -> None:
    text = "\n".join(lines[start:end]).rstrip()
    if text.strip("-*_ \t\n"):  # a rule or an empty bullet says nothing
        section.blocks.append(Block(kind, start + 1, text))
