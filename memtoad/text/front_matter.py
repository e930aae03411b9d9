"""The block of settings that a markdown file may start with."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.text.lines import BOM, split_lines

_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}  # YAML and TOML


class Document(NamedTuple):
    """`front + body` is the whole text, and `fields` is what stands between the two fences."""

    front: str
    fields: str
    body: str


def split_front_matter(text: str) -> Document:
    """Take the front matter off. A fence that is never closed is part of the body."""
    lines = split_lines(text)
    bare = [line.removeprefix(BOM).rstrip() for line in lines]
    opening = next((number for number, line in enumerate(bare) if line), None)
    if opening is not None and bare[opening] in _CLOSERS:
        for closing in range(opening + 1, len(lines)):
            if bare[closing] in _CLOSERS[bare[opening]]:
                return Document(
                    front="".join(lines[: closing + 1]),
                    fields="".join(lines[opening + 1 : closing]),
                    body="".join(lines[closing + 1 :]),
                )
    return Document(front="", fields="", body=text)
