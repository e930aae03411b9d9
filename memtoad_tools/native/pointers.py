"""Reading and writing the pointer lines of an index, a hub or the archive."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from memtoad.text import markdown
from memtoad.text.lines import BOM, cut, one_line
from memtoad_tools.native.loading import hidden_spans

LONGEST = 150
_SHORTEST_HOOK = 40
# Looser than CommonMark, since the reader is a model: it follows `(my note.md)` too.
_LINK = re.compile(
    r"(?<!\\)\]\([ \t]{0,9}(?:<([^<>]{1,999})>|((?:[^()]|\([^()]{0,99}\)){1,999}?))"
    r"(?:[ \t]{1,9}\"[^\"]{0,999}\")?[ \t]{0,9}\)"
)
_QUOTED = re.compile(r"(?<!`)(`{1,3})[^`]+\1|<!--.{0,999}?-->")
_BARE = re.compile(
    rf"\s*{markdown.LIST_MARKER}\s+[*`]*(?:\[\[([^\[\]|#]+)[^\[\]]*\]\]|([\w./-]+\.md)(?![\w-]))"
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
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


def visible_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each line's start, end and text, which is empty inside a fence or a comment."""
    spans = hidden_spans(text)
    pieces = cut(text, [edge for span in spans for edge in span])
    masked = markdown.mask(
        "".join("\n" * len(piece) if index % 2 else piece for index, piece in enumerate(pieces))
    )
    for line in _LINE.finditer(text, len(BOM) if text.startswith(BOM) else 0):
        yield line.start(), line.end(), masked[line.start() : line.end()].strip("\0\r\n")


def read_pointers(file: str, text: str) -> list[Pointer]:
    """Return the lines of `text` that lead to a markdown file."""
    lines = [(*line, _links(line[2])) for line in visible_lines(text)]
    pointers = []
    for index, (start, _, line, links) in enumerate(lines):
        if not links:
            continue
        last = index
        while last + 1 < len(lines) and not lines[last + 1][3]:
            following = lines[last + 1][2]
            if not following.strip() or _indent(following) <= _indent(line):
                break
            last += 1
        pointers.append(Pointer(file, index + 1, start, lines[last][1], line.rstrip(), links))
    return pointers


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _links(line: str) -> tuple[str, ...]:
    found = (link[1] or link[2] for link in _LINK.finditer(_QUOTED.sub("code", line)))
    paths = (re.sub(r"(?i)(?<=\.md)#.*", "", link.strip()) for link in found)
    links = [path for path in paths if path.lower().endswith(".md") and "://" not in path]
    if not links and "](" not in line and (bare := _BARE.match(line)):
        links = [bare[2] or bare[1].strip().removesuffix(".md") + ".md"]
    return tuple(links)


def write_pointer(title: str, name: str, hook: str, *, shorten: bool = True) -> str:
    """Return one line that links to `name` and to nothing else, whatever the texts hold."""
    title = re.sub(r"([\[\]\\])", r"\\\1", one_line(title, 60).rstrip("\\"))
    title = title.replace("`", "'").replace("<!--", "<\\!--")
    target = re.sub(r"[\s()<>%#`\"\\:\x00-\x1f\udc80-\udcff]", _escaped, name)
    link = f"- [{title}]({target})"
    room = max(LONGEST - len(link) - len(" — "), _SHORTEST_HOOK) if shorten else None
    hook = one_line(hook.replace("](", "]\\("), room)
    return (f"{link} — {hook}" if hook else link).encode(errors="replace").decode()


def _escaped(found: re.Match[str]) -> str:
    return quote(found[0], errors="surrogateescape")
