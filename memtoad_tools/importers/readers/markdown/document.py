"""A markdown file as front matter, sections and blocks, each with the lines it stands on."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import PurePosixPath

from markdown_it import MarkdownIt

from memtoad.text.lines import one_line
from memtoad.text.markdown import LIST_MARKER
from memtoad_tools.importers.readers import wording
from memtoad_tools.importers.readers.fields import bare_key
from memtoad_tools.importers.readers.markdown.front_matter import read_front_matter

# Only the blocks matter, and parsing within lines would take most of the time.
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_KINDS = {"fence": "code", "code_block": "code", "list_item_open": "item", "table_open": "columns"}
_LOG_LINE = re.compile(r"\[20\d\d-\d\d-\d\d[^]]*\] ")  # some logs put no blank line between these


class Block:
    """A heading, prose, code, a comment, a table's columns or row, or an item with all inside."""

    def __init__(self, kind: str, lines: list[int], written: str, section: "Section") -> None:
        self.kind = kind
        self.lines = lines
        self.written = written
        self.section = section
        self.text = unlisted(written) if kind == "item" else written
        self.label = wording.opening_label(self.text) if kind in ("prose", "item") else ""
        self.leads_in = kind == "prose" and written.rstrip("*_").endswith((":", "："))


@dataclass(eq=False)
class Section:
    """A heading and what stands under it. The file itself has level 0, and no heading."""

    level: int
    written: str  # its heading, on one line
    title: wording.Title
    parent: "Section | None" = None
    heading: list[Block] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    body: str = ""  # what stands up to the next heading, as it is written

    @property
    def labelled(self) -> str:
        """The heading and the body as prose, since a diary entry cannot hold headings."""
        colon = ":" if self.written and not self.written.endswith((":", "?")) else ""
        return f"{self.written}{colon}\n{self.body}".strip()

    def walk(self) -> Iterator["Section"]:
        """Yield this section and all below it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def whole(self) -> list[Block]:
        """Return the heading and all that stands under it."""
        return [block for section in self.walk() for block in section.heading + section.blocks]


class Document:
    """`name` is the path from the project's root. Lines count from 1, as in an editor."""

    def __init__(self, name: str, text: str, *, is_in_bank: bool = False) -> None:
        self.name = name
        self.stem = PurePosixPath(name).stem
        self.lines = text.removesuffix("\n").split("\n")
        self.fields, self.front_length = read_front_matter(text)
        self.stated = {found.role: found.values[0] for found in self.fields if found.values}
        self.root = Section(0, "", wording.read_title(""))
        self.columns: dict[int, Block] = {}  # by the line of a row
        self._read_body()
        self.sections = list(self.root.walk())
        self.blocks = self.root.whole()
        self.block_at = {line: block for block in self.blocks for line in block.lines}
        # A title is the only heading of the first level.
        has_title = [section.level for section in self.root.children] == [1]
        self.top = self.root.children[0] if has_title else self.root
        self.title = self.stated.get("title") or self.top.title.text
        is_described = "title" in self.stated and not {"when", "date"}.isdisjoint(self.stated)
        self.is_log = wording.names_log(name, self.stem, self.title, is_described=is_described)
        self.is_rule_file = not self.is_log and bool(wording.RULE_FILE.search(name))
        is_bank_file = is_in_bank and bare_key(self.stem) in wording.BANK_FILES
        self.bank_role = bare_key(self.stem) if is_bank_file else ""

    def worded(self, lines: Iterable[int]) -> list[int]:
        """Put lines in order, without blank ones, dividers and empty bullets."""
        return sorted({line for line in lines if self.lines[line - 1].strip(" \t\xa0*_=+-")})

    def written(self, lines: Iterable[int]) -> str:
        """Write line numbers as a plan does. A range runs on over lines without words."""
        ranges: list[list[int]] = []
        for line in self.worded(lines):
            if ranges and not any(self.worded([n]) for n in range(ranges[-1][1] + 1, line)):
                ranges[-1][1] = line
            else:
                ranges.append([line, line])
        return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in ranges)

    def blocks_in(self, lines: set[int]) -> list[Block]:
        """Return as much of each block as stands on these lines."""
        blocks = []
        for block, group in groupby(sorted(lines), self.block_at.get):
            if block and self.worded(taken := list(group)):
                is_whole = block.kind == "heading" or taken == block.lines
                part = Block(block.kind, taken, self.text_of(taken), block.section)
                blocks.append(block if is_whole else part)
        return blocks

    def text_of(self, lines: Iterable[int]) -> str:
        """Return lines as they are written, without the indent that they share."""
        return textwrap.dedent("\n".join(self.lines[line - 1] for line in lines)).strip("\n")

    def _read_body(self) -> None:
        body = [""] * self.front_length + self.lines[self.front_length :]
        # Text that was pasted from a web page has non-breaking spaces after its marks.
        text = "\n".join(body).replace("\xa0", " ")
        # An HTML tag would hide a heading right below it, so the parser is shown a quote instead.
        tokens = _PARSER.parse(re.sub(r"(?m)^<(?!!--)", ">", text))
        has_hashes = any(token.markup.startswith("#") for token in tokens)
        section, done = self.root, self.front_length + 1
        for token, following in zip(tokens, tokens[1:] + tokens[:1], strict=True):
            outermost = 1 if token.type == "list_item_open" else 0  # a list is read as its items
            if not token.map or token.level != outermost or token.type.endswith("list_open"):
                continue
            start, end = token.map[0] + 1, token.map[1] + 1
            self._add(section, "prose", done, start)  # link definitions have no token
            done = end
            kind = _KINDS.get(token.type, "prose")
            # Below a paragraph, `---` is mostly a divider that lacks its blank line.
            is_part = wording.label_name(following.content) in wording.PARTS
            is_divider = token.markup == "-" and (has_hashes or end - start > 2) and not is_part
            if token.type == "heading_open" and not is_divider:
                section = _open(section, int(token.tag[1]), range(start, end), following.content)
            elif kind == "columns":
                self._add(section, kind, start, start + 2)
                self.columns |= dict.fromkeys(range(start + 2, end), section.blocks[-1])
                for row in range(start + 2, end):
                    self._add(section, "row", row, row + 1)
            elif token.type == "html_block" and re.fullmatch(r"\s*<!--[^>]*>\s*", token.content):
                self._add(section, "comment", start, end)
            else:
                dated = [n for n in range(start + 1, end) if _LOG_LINE.match(self.lines[n - 1])]
                for first, after in pairwise([start, *(dated if kind == "prose" else []), end]):
                    self._add(section, kind, first, after)
        self._add(section, "prose", done, len(self.lines) + 1)
        for section in self.root.walk():
            above = section.heading[0].lines[-1] if section.heading else 0
            last = section.blocks[-1].lines[-1] if section.blocks else self.front_length
            section.body = "\n".join(self.lines[above:last]).strip()

    def _add(self, section: Section, kind: str, start: int, end: int) -> None:
        if worded := self.worded(range(start, end)):
            lines = list(range(worded[0], worded[-1] + 1))
            written = "\n".join(self.lines[line - 1] for line in lines).rstrip()
            text = written if kind == "code" else textwrap.dedent(written)
            section.blocks.append(Block(kind, lines, text, section))


def _open(parent: Section, level: int, lines: range, heading: str) -> Section:
    while parent.parent and parent.level >= level:
        parent = parent.parent
    section = Section(level, one_line(heading), wording.read_title(one_line(heading)), parent)
    section.heading = [Block("heading", list(lines), section.written, section)]
    parent.children.append(section)
    return section


def unlisted(item: str) -> str:
    """Return a list item without its marker, and without the indent that the marker called for."""
    marker = re.match(rf"\s*{LIST_MARKER}[ \t\xa0]+", item)
    if not marker:
        return item
    return re.sub(rf"\n(?:\t| {{1,{marker.end()}}})", "\n", item[marker.end() :])


def cells(row: str) -> list[str]:
    """Split a table's row. The parser would drop the cells that have no column."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
