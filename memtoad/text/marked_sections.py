"""Memtoad's section of a file that has `#` comments: an ignore file, a hook script, YAML or TOML.

Which lines of a section are ours depends on the file, so that is for the caller to say.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from memtoad.text.lines import BOM, split_lines

END = "# End Memtoad"
ANY_TITLE = r"# Memtoad(?: .*)?"


def title_of(prefix: str) -> str:
    """Return a section's first line. Each project of a repository has a section of its own."""
    return f"# Memtoad {prefix}".rstrip()


class MarkedText:
    """A file's text. `bare` has its lines without a BOM, indentation or line ends."""

    def __init__(self, text: str) -> None:
        self._bom = BOM if text.startswith(BOM) else ""
        self._lines = split_lines(text.removeprefix(BOM))
        self.bare = [line.strip() for line in self._lines]

    def sections(self, titles: str = ANY_TITLE) -> Iterator[range]:
        """Yield each section's lines. One that lost its `END` stops short of the next title."""
        start = None
        for index, line in enumerate(self.bare):
            if re.fullmatch(titles, line):
                if start is not None:
                    yield range(start, index)
                start = index
            elif line == END and start is not None:
                yield range(start, index + 1)
                start = None
        if start is not None:
            yield range(start, len(self.bare))

    def is_closed(self, section: range) -> bool:
        """Say whether a section has its `END`."""
        return self.bare[section[-1]] == END

    def replaced(self, indexes: Collection[int], new: str = "") -> str:
        """Return the text without some lines, and with `new` where the first of them was."""
        dropped = set(indexes)
        start = min(dropped, default=len(self._lines))
        below = [self._lines[i] for i in range(start, len(self._lines)) if i not in dropped]
        return "".join([self._bom, *self._lines[:start], new, *below])
