"""How much of `MEMORY.md` the host loads. The tests in tests/host hold this against the client."""

import re
from dataclasses import dataclass

from memtoad.text.lines import BOM

HOST_LINES = 200
HOST_UNITS = 25_000
_FRONT_MATTER = re.compile(rf"{BOM}?---[ \t]*\r?\n.*?^---\s*|{BOM}?", re.S | re.M)
_FENCE_OR_COMMENT = re.compile(
    r"^(```+|~~~+).*?(?:^\1|\Z)"
    r"|(?:^|(?<=\ufeff))<!--.*?(?:(?P<closed>-->)(?:[ \t]*(?:\r?\n)+)?|\Z)",
    re.S | re.M,
)


@dataclass(frozen=True)
class Load:
    """The lines that count for the host, and the offset of the first text that it drops."""

    lines: int
    cut: int | None


def hidden_spans(text: str) -> list[tuple[int, int]]:
    """Return what the host removes before it counts: front matter and block comments."""
    front = _FRONT_MATTER.match(text)
    assert front
    comments = _FENCE_OR_COMMENT.finditer(text, front.end())
    return [front.span(), *(found.span() for found in comments if found["closed"])]


def load(text: str) -> Load:
    """Apply the host's limits: whole lines, as long as they fit in both."""
    spans = hidden_spans(text)
    ends = [start for start, _ in spans[1:]] + [len(text)]
    pieces = [(start, text[start:end]) for (_, start), end in zip(spans, ends, strict=True)]
    visible = "".join(piece for _, piece in pieces)
    position = len(visible) - len(visible.lstrip())
    lines = visible.strip().split("\n") if visible.strip() else []
    units = -1
    for number, line in enumerate(lines):
        # Removing comments also turns CRLF into LF.
        counted = line.removesuffix("\r") if len(spans) > 1 else line
        units += 1 + len(counted.encode("utf-16-le")) // 2
        if number == HOST_LINES or units > HOST_UNITS:
            return Load(len(lines), _offset(pieces, position))
        position += len(line) + 1
    return Load(len(lines), None)


def _offset(pieces: list[tuple[int, str]], position: int) -> int:
    for start, piece in pieces[:-1]:
        if position < len(piece):
            return start + position
        position -= len(piece)
    return pieces[-1][0] + position
