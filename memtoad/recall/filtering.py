"""Limiting entries to a kind, a tag or a path, whether they are read or looked up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memtoad.diary.model import Entry, Kind
from memtoad.diary.read.links import cited_files
from memtoad.recall.index import Index
from memtoad.recall.paths import claims


class Filter(NamedTuple):
    """An entry passes when it meets every part that is given."""

    kind: Kind | None = None
    tag: str | None = None
    paths: Sequence[str] = ()  # any one of them will do; see `recall.paths`

    def admits(self, entry: Entry) -> bool:
        """Say whether an entry passes."""
        if self.kind and entry.kind != self.kind:
            return False
        if self.tag and self.tag.casefold() not in map(str.casefold, entry.tags):
            return False
        if not self.paths:
            return True
        for claim in claims(entry.applies_to, cited_files(entry.body)):
            if any(claim.holds_for(path) for path in self.paths):
                return True
        return False

    def numbers(self, index: Index) -> set[int] | None:
        """Return the entries of an index that `admits` would pass, or None when all do."""
        groups = []
        if self.kind:
            groups.append(index.of_kind(self.kind))
        if self.tag:
            groups.append(index.tagged(self.tag))
        if self.paths:
            groups.append(index.concerned_with(self.paths).either())
        if not groups:
            return None
        return set.intersection(*groups)


EVERYTHING = Filter()
