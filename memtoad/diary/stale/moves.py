"""Following a file or a folder through its renames."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import filterfalse

from memtoad.diary.stale.path_index import PathIndex
from memtoad.diary.stale.repository import Removal


class Moves:
    """Where removed files went."""

    def __init__(self, removals: list[Removal], present: PathIndex) -> None:
        self._present = present
        self._by_path: dict[str, list[Removal]] = defaultdict(list)
        self._files_in: dict[str, set[str]] = defaultdict(set)
        for removal in removals:
            self._by_path[removal.path].append(removal)
            folder = removal.path
            while folder:
                self._files_in[folder].add(removal.path)
                folder = folder.rpartition("/")[0]

    def new_path(self, old: str, since: int) -> str | None:
        """Return today's path for one of an earlier time. A folder went where most files did."""
        if self._is_placeholder(old):
            folder, _, name = old.rpartition("/")
            moved = f"{self.new_path(folder, since) or folder}/{name}"
            return moved if moved in self._present else None
        votes: Counter[str | None] = Counter()
        for path in filterfalse(self._is_placeholder, self._files_in[old]):
            if self._by_path[path][-1].time < since and path != old:
                continue  # the folder had lost it already
            rest = path.removeprefix(old)
            end = self._follow(path, since)
            votes[end.removesuffix(rest) if end and end.endswith(rest) else None] += 1
        for new_path, count in votes.most_common(1):
            if count * 2 > sum(votes.values()):
                return new_path
        return None

    def _is_placeholder(self, path: str) -> bool:
        return any(removal.is_placeholder for removal in self._by_path[path])

    def _follow(self, path: str, since: float) -> str | None:
        """A path may have served several files, so the first rename after `since` counts."""
        taken = set()
        while True:
            renames = [step for step in self._by_path[path] if step.new_path and step not in taken]
            step = next((step for step in renames if step.time >= since), None)
            if step is None or step.new_path is None:
                return path if path in self._present else None
            taken.add(step)
            path = step.new_path
            since = step.time
