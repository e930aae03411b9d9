"""Looking up files and folders by the tail of their path, which is what people cite."""

from __future__ import annotations

from collections.abc import Iterable


class PathIndex:
    """Some files, and each folder above one."""

    def __init__(self, by_name: dict[str, set[str]]) -> None:
        self.by_name = by_name

    @classmethod
    def of(cls, paths: Iterable[str]) -> PathIndex:
        """File each path under its last part."""
        by_name: dict[str, set[str]] = {}
        for path in paths:
            while path:
                folder, _, name = path.rpartition("/")
                namesakes = by_name.setdefault(name, set())
                if path in namesakes:  # so are the folders above it
                    break
                namesakes.add(path)
                path = folder
        return cls(by_name)

    def __contains__(self, path: str) -> bool:
        return path in self.by_name.get(path.rpartition("/")[2], ())

    def ending_in(self, tail: str) -> list[str]:
        """Return the paths that `tail` could mean. One that is spelled in full is the only one."""
        tail = tail.rstrip("/")
        if tail in self:
            return [tail]
        namesakes = self.by_name.get(tail.rpartition("/")[2], ())
        return sorted(path for path in namesakes if path.endswith(f"/{tail}"))
