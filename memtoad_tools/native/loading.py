"""How much of `MEMORY.md` the host loads. The tests in tests/host hold this against the client."""

import re
from dataclasses import dataclass

from memtoad.text.lines import BOM

HOST_LINES = 200
HOST_UNITS = 25_000  # of UTF-16, which is how JavaScript measures a string
# This is the host's idea of front matter, not ours: only `---`, and only on the first line.
_FRONT_MATTER = re.compile(rf"{BOM}?---[ \t]*\r?\n.*?^---\s*|{BOM}?", re.S | re.M)
# A fence is matched only to pass over it, because a comment inside one stays.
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
    assert front  # the pattern also matches nothing
    comments = _FENCE_OR_COMMENT.finditer(text, front.end())
    return [front.span(), *(found.span() for found in comments if found["closed"])]


def load(text: str) -> Load:
    """Apply the host's limits: whole lines, as long as they fit in both."""
    spans = hidden_spans(text)
    has_comments = len(spans) > 1
    pieces = _between(text, spans)
    visible = "".join(piece for _, piece in pieces)
    if not visible.strip():
        return Load(0, None)
    position = len(visible) - len(visible.lstrip())
    lines = visible.strip().split("\n")  # to the host, a lone CR ends no line
    units = -1  # no newline comes before the first line
    for number, line in enumerate(lines):
        # Removing comments also turns CRLF into LF.
        counted = line.removesuffix("\r") if has_comments else line
        units += 1 + len(counted.encode("utf-16-le")) // 2
        if number == HOST_LINES or units > HOST_UNITS:
            return Load(len(lines), _offset(pieces, position))
        position += len(line) + 1
    return Load(len(lines), None)


def _between(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, str]]:
    """Return the offset and the text of what follows each span, up to the next."""
    starts = [end for _, end in spans]
    ends = [start for start, _ in spans[1:]] + [len(text)]
    return [(start, text[start:end]) for start, end in zip(starts, ends, strict=True)]


def _offset(pieces: list[tuple[int, str]], position: int) -> int:
    """Turn a position in the joined pieces into an offset in the file."""
    for start, piece in pieces[:-1]:
        if position < len(piece):
            return start + position
        position -= len(piece)
    return pieces[-1][0] + position
