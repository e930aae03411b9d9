"""Placing an entry by its slug among those of its month.

Two branches that each add an entry on top always conflict where no merge driver runs, as behind
GitHub's merge button. A heading carries only a month, so the order within one is free to spread
them out.
"""

from __future__ import annotations

import bisect
from typing import NamedTuple


class Month(NamedTuple):
    """The entries of one month, in file order. People may have put them in any order."""

    indexes: list[int]
    highest_keys: list[str]  # up to each entry; unlike the keys themselves, these are sorted

    def add(self, index: int, key: str) -> None:
        """Take in the next entry of the file."""
        self.indexes.append(index)
        self.highest_keys.append(max([key, *self.highest_keys[-1:]]))

    def first_after(self, key: str) -> int | None:
        """Return the index of the first entry whose key sorts after `key`."""
        place = bisect.bisect(self.highest_keys, key)
        return self.indexes[place] if place < len(self.indexes) else None
