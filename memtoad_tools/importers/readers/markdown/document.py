"""A markdown file as front matter, sections and blocks, each with the lines it stands on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Literal

from markdown_it import MarkdownIt

from memtoad.text.lines import one_line
from memtoad.text.markdown import LIST_MARKER
from memtoad_tools.importers.parsing.fields import bare_key
from memtoad_tools.importers.readers.markdown import wording
from memtoad_tools.importers.readers.markdown.front_matter import Role, read_front_matter

BlockKind = Literal["heading", "prose", "code", "item", "columns", "row", "comment"]

# Only the blocks matter, and parsing within lines would take most of the time.
_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_KINDS: dict[tuple[str, int], BlockKind] = {  # by the token's type and depth
    ("heading_open", 0): "heading",
    ("paragraph_open", 0): "prose",
    ("blockquote_open", 0): "prose",
    ("html_block", 0): "prose",
    ("fence", 0): "code",
    ("code_block", 0): "code",
    ("list_item_open", 1): "item",
    ("table_open", 0): "columns",
}
_ITEM_MARKER = re.compile(rf"\s*{LIST_MARKER}[ \t\xa0]+")
_LOG_LINE = re.compile(r"\[20\d\d-\d\d-\d\d[^]]*\] ")  # some logs put no blank line between these
_WORDLESS = re.compile(r"[\s*_=+-]*")  # a blank line, a divider or an empty bullet
_LOG_NAME = re.compile(
    r"(?i)\W*(?:(?:work|bug|dev|error|project|session|decision|learning|lesson) ?)?"
    r"(?:log|notes|journal|memory|bugs|errors|issues|insights)"
    r"|(?:\S+ ){0,3}(?:lessons|learnings|decisions|adrs|gotchas|pitfalls|mistakes)(?: \S+){0,2}"
    r"|\W*(?:d[eé]ci[sz]|entscheid|besluit|lektion|leçon|lecci|liç|решени|урок)\w*"
    r"|\w{0,4}(?:决策|決定|教训|踩坑|教訓|결정|교훈)\w{0,4}"
)
_SOLUTION_LOG = re.compile(r"(?i)(?:(?:critical|common) )?(?:patterns|solutions)")
_BANK_FILES = (
    "projectbrief productcontext systempatterns techcontext activecontext progress".split()
)
_RULE_FILE = re.compile(
    r"(?i)(?:rules|steering)/|\binstructions(?:/|\.md$)|\.mdc$|(?:^|/)(?:agents|claude|rules)\.md$"
)


@dataclass(eq=False)
class Block:
    """A heading, a paragraph, a table's row, or a list item with all that is nested in it."""

    kind: BlockKind
    lines: range
    text: str  # of a heading or an item, without its marks
    section: "Section"

    @cached_property
    def label(self) -> str:
        """The name of the label that it opens with."""
        return wording.opening_label(self.text) if self.kind in ("prose", "item") else ""

    @property
    def leads_in(self) -> bool:
        """Whether this is a paragraph that what follows completes."""
        return self.kind == "prose" and self.text.rstrip("*_").endswith((":", "："))


@dataclass(eq=False)
class Section:
    """A heading and what stands under it. The file itself has level 0."""

    level: int
    parent: "Section | None" = None
    heading: Block | None = None
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @cached_property
    def title(self) -> wording.Title:
        """The heading, taken apart."""
        return wording.read_title(self.heading.text if self.heading else "")

    @cached_property
    def name(self) -> str:
        """The heading as it compares with others."""
        return wording.label_name(self.title.words)

    def walk(self) -> Iterator["Section"]:
        """Yield this section and all below it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def own(self) -> list[Block]:
        """Return the heading and the blocks above the first sub-heading."""
        return [self.heading, *self.blocks] if self.heading else self.blocks

    def whole(self) -> list[Block]:
        """Return the heading and all that stands under it."""
        return [block for section in self.walk() for block in section.own()]


class Document:
    """`name` is the path from the project's root. Lines count from 1, as in an editor."""

    def __init__(self, name: str, text: str, *, is_in_bank: bool = False) -> None:
        self.name = name
        self._is_in_bank = is_in_bank
        self.path = PurePosixPath(name)
        self.lines = text.removesuffix("\n").split("\n")
        self.fields, self.front_length = read_front_matter(text)
        self.root = Section(0)
        self._read_body()
        self.block_at = {line: block for block in self.root.whole() for line in block.lines}
        self.top = self._titled_section() or self.root
        self.title = " ".join(self.stated("title")[:1]) or self.top.title.text

    def stated(self, role: Role) -> list[str]:
        """Return the values of the front matter's fields that have this role."""
        return [value for found in self.fields if found.role == role for value in found.values]

    def text_of(self, lines: Iterable[int]) -> str:
        """Return lines as they are written."""
        return "\n".join(self.lines[line - 1] for line in lines).rstrip()

    def has_words(self, line: int) -> bool:
        """Say whether a line is more than blank, a divider or an empty bullet."""
        return not _WORDLESS.fullmatch(self.lines[line - 1])

    def written(self, lines: Iterable[int]) -> str:
        """Write line numbers as a plan does. A range runs on over lines without words."""
        ranges: list[list[int]] = []
        for line in sorted(filter(self.has_words, set(lines))):
            if ranges and not any(map(self.has_words, range(ranges[-1][1] + 1, line))):
                ranges[-1][1] = line
            else:
                ranges.append([line, line])
        return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in ranges)

    @cached_property
    def is_log(self) -> bool:
        """Whether the file's name or title says that it collects entries, as LESSONS.md does."""
        stem = re.sub(r"[\W_]+", " ", self.path.stem)
        if "solutions" in self.name.lower().split("/"):
            return bool(_SOLUTION_LOG.fullmatch(stem))
        if self.stated("title") and self.stated("when") and " " in stem:
            return False  # a record such as "Lessons from the outage"
        names = (stem, re.split(r":| [-–—(]", self.title)[0])
        return ".jules/" in self.name.lower() or any(map(_LOG_NAME.fullmatch, names))

    @cached_property
    def is_rule_file(self) -> bool:
        """Whether an agent loads the file as instructions."""
        return bool(_RULE_FILE.search(self.name))

    @cached_property
    def bank_role(self) -> str:
        """Which of a memory bank's six usual files this is, if any."""
        stem = bare_key(self.path.stem)
        return stem if self._is_in_bank and stem in _BANK_FILES else ""

    def _titled_section(self) -> Section | None:
        """A title is the only heading of the first level."""
        sections = self.root.children
        return sections[0] if len(sections) == 1 and sections[0].level == 1 else None

    def _read_body(self) -> None:
        body = [""] * self.front_length + self.lines[self.front_length :]
        # Text that was pasted from a web page has non-breaking spaces after its marks.
        tokens = _PARSER.parse("\n".join(body).replace("\xa0", " "))
        has_hashes = any(token.markup.startswith("##") for token in tokens)
        section = self.root
        done = self.front_length + 1
        for index, token in enumerate(tokens):
            kind = _KINDS.get((token.type, token.level))
            if not kind or not token.map:
                continue
            start, end = token.map[0] + 1, token.map[1] + 1
            self._add(section, "prose", done, start)  # link definitions have no token
            done = end
            if kind == "heading" and token.markup == "-" and (has_hashes or end - start > 2):
                # The author meant a divider below a paragraph, and left out the blank line.
                self._add(section, "prose", start, end - 1)
            elif kind == "heading":
                level = int(token.tag[1])
                while section.parent and section.level >= level:
                    section = section.parent
                section.children.append(Section(level, section))
                section = section.children[-1]
                text = one_line(tokens[index + 1].content)
                section.heading = Block(kind, range(start, end), text, section)
            elif kind == "columns":
                self._add(section, kind, start, start + 2)
                for row in range(start + 2, end):
                    self._add(section, "row", row, row + 1)
            elif token.type == "paragraph_open":
                dated = [n for n in range(start + 1, end) if _LOG_LINE.match(self.lines[n - 1])]
                for first, after in pairwise([start, *dated, end]):
                    self._add(section, kind, first, after)
            elif re.fullmatch(r"(?s)\s*<!--(?:(?!-->).)*-->\s*", token.content) and kind != "code":
                self._add(section, "comment", start, end)
            else:
                self._add(section, kind, start, end)
        self._add(section, "prose", done, len(self.lines) + 1)

    def _add(self, section: Section, kind: BlockKind, start: int, end: int) -> None:
        worded = [line for line in range(start, end) if self.has_words(line)]
        if worded:
            lines = range(worded[0], worded[-1] + 1)
            text = self.text_of(lines)
            section.blocks.append(
                Block(kind, lines, unlisted(text) if kind == "item" else text, section)
            )


def unlisted(item: str) -> str:
    """Return a list item without its marker, and without the indent that the marker called for."""
    marker = _ITEM_MARKER.match(item)
    if not marker:
        return item
    return re.sub(rf"\n(?:\t| {{1,{marker.end()}}})", "\n", item[marker.end() :])
