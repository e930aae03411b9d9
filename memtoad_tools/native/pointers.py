"""Reading and writing the pointer lines of an index, a hub or the archive."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from memtoad.text import markdown
from memtoad.text.lines import BOM, one_line, split_lines
from memtoad_tools.native.loading import hidden_spans

LONGEST = 150  # characters in a line of the index, which every session loads
_LONGEST_TITLE = 60  # leaves most of a line to the hook
_SHORTEST_HOOK = 40  # a very long file name makes the line too long, and does not empty the hook
# Looser than CommonMark, since the reader is a model: it follows `(my note.md)` too.
# The lengths here are bounded so that a line full of brackets is still read in linear time.
_LINK = re.compile(
    r"(?<!\\)\]\([ \t]{0,9}(?:<([^<>]{1,999})>|((?:[^()]|\([^()]{0,99}\)){1,999}?))"
    r"(?:[ \t]{1,9}\"[^\"]{0,999}\")?[ \t]{0,9}\)"
)
_QUOTED = re.compile(r"(?<!`)(`{1,3})[^`]+\1|<!--.{0,999}?-->")
# A list item that starts with `[[note]]` or `note.md`.
_BARE = re.compile(
    rf"\s*{markdown.LIST_MARKER}\s+[*`]*(?:\[\[([^\[\]|#]+)[^\[\]]*\]\]|([\w./-]+\.md)(?![\w-]))"
)
_ANCHOR = re.compile(r"(?i)(?<=\.md)#.*")
_BREAKS_A_LINK = re.compile(r"[\s()<>%#`\"\\:\x00-\x1f\udc80-\udcff]")
_ITEM = re.compile(rf"\s*{markdown.LIST_MARKER}\s")


@dataclass(frozen=True)
class Pointer:
    """A line that links to notes. `start:end` also covers the indented lines that continue it."""

    file: str
    line: int
    start: int
    end: int
    text: str
    links: tuple[str, ...]

    @property
    def is_item(self) -> bool:
        """Whether this is a list item, as opposed to prose that happens to hold a link."""
        return bool(_ITEM.match(self.text)) or self.text.startswith(("[", "|"))


class VisibleLine(NamedTuple):
    """`start:end` includes the line ending. `text` is empty inside a fence or a comment."""

    start: int
    end: int
    text: str


def visible_lines(text: str) -> Iterator[VisibleLine]:
    """Yield the lines as the model gets to see them."""
    masked = markdown.mask(_blank_hidden(text))
    start = len(BOM) if text.startswith(BOM) else 0
    for line in split_lines(text[start:]):
        end = start + len(line)
        yield VisibleLine(start, end, masked[start:end].strip("\0\r\n"))
        start = end


def _blank_hidden(text: str) -> str:
    """Put newlines in place of what the host removes, so that every offset stays."""
    pieces = []
    done = 0
    for start, end in hidden_spans(text):
        pieces += [text[done:start], "\n" * (end - start)]
        done = end
    return "".join(pieces) + text[done:]


def read_pointers(file: str, text: str) -> list[Pointer]:
    """Return the lines of `text` that lead to a markdown file."""
    lines = list(visible_lines(text))
    links = [_links(line.text) for line in lines]
    pointers = []
    for index, line in enumerate(lines):
        if not links[index]:
            continue
        after = index + 1
        while after < len(lines) and not links[after] and _continues(line, lines[after]):
            after += 1
        end = lines[after - 1].end
        pointers.append(Pointer(file, index + 1, line.start, end, line.text.rstrip(), links[index]))
    return pointers


def _continues(first: VisibleLine, later: VisibleLine) -> bool:
    return bool(later.text.strip()) and _indent(later.text) > _indent(first.text)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _links(line: str) -> tuple[str, ...]:
    links = []
    for link in _LINK.finditer(_QUOTED.sub("code", line)):
        path = _ANCHOR.sub("", (link[1] or link[2]).strip())
        if path.lower().endswith(".md") and "://" not in path:
            links.append(path)
    if not links and "](" not in line and (bare := _BARE.match(line)):
        links = [bare[2] or bare[1].strip().removesuffix(".md") + ".md"]
    return tuple(links)


def write_pointer(title: str, name: str, hook: str, *, shorten: bool = True) -> str:
    """Return one line that links to `name` and to nothing else, whatever the texts hold."""
    title = re.sub(r"([\[\]\\])", r"\\\1", one_line(title, _LONGEST_TITLE).rstrip("\\"))
    title = title.replace("`", "'").replace("<!--", "<\\!--")
    line = f"- [{title}]({_BREAKS_A_LINK.sub(_escaped, name)})"
    room = None
    if shorten:
        room = max(LONGEST - len(line) - len(" — "), _SHORTEST_HOOK)
    if hook := one_line(hook.replace("](", "]\\("), room):
        line += f" — {hook}"
    return line.encode(errors="replace").decode()  # a title may be a file name that is not UTF-8


def _escaped(found: re.Match[str]) -> str:
    return quote(found[0], errors="surrogateescape")
