"""Lines and their endings. A line ends in LF, CRLF or CR, and in nothing else."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence

BOM = "\ufeff"


def split_lines(text: str) -> list[str]:
    """Return the lines with their endings, so that they join back to the same text.

    `str.splitlines` would also break at form feeds and Unicode separators, which git does not.
    """
    return io.StringIO(text, newline="").readlines()


def cut(text: str, offsets: Sequence[int]) -> list[str]:
    """Split `text` at ascending offsets. The first piece, before the first offset, may be empty."""
    starts = [0, *offsets]
    ends = [*offsets, len(text)]
    return [text[start:end] for start, end in zip(starts, ends)]


def line_numbers(text: str, offsets: Iterable[int]) -> Iterator[int]:
    """Yield the line of each of some ascending offsets, in text whose lines end in LF."""
    line, done = 1, 0  # counting from the top for each would take quadratic time
    for offset in offsets:
        line += text.count("\n", done, offset)
        done = offset
        yield line


def newline_of(text: str) -> str:
    """Return the line ending that most of the text uses."""
    if "\r" not in text:
        return "\n"
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=lambda ending: counts[ending])


def with_newline(text: str, newline: str = "\n") -> str:
    """Give every line the same ending."""
    if "\r" in text:  # one character is found many times faster than two
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if newline == "\n":
        return text
    return text.replace("\n", newline)


def blank_line_after(text: str, newline: str) -> str:
    """Return what has to follow `text` so that a new paragraph can start."""
    if text in ("", BOM):
        return ""
    ending = with_newline(text[-len("\r\n\r\n") :])
    if ending.endswith("\n\n"):
        return ""
    if ending.endswith("\n"):
        return newline
    return newline * 2


def one_line(text: str, limit: int | None = None) -> str:
    """Collapse white space, and shorten to `limit` characters."""
    line = " ".join(text.split())
    if limit is None or len(line) <= limit:
        return line
    return line[: limit - 1].rstrip() + "…"


def counted(count: int, noun: str) -> str:
    """Put a number before a noun."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"1 {noun}" if count == 1 else f"{count} {plural}"
