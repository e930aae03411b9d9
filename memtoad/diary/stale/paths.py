"""The paths that entries cite, and finding them among today's files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property

from memtoad.diary.model import Entry
from memtoad.diary.read import links
from memtoad.git import Git
from memtoad.project import Project
from memtoad.text import markdown

# The letters of `git ls-files -t`.
TRACKED = "H"
UNTRACKED = "?"
LEFT_OUT = "S"  # by a sparse checkout
_REMOVED = "R"

# Only history can tell `docs/My notes.md` from `cat docs/notes.md`.
_SPACED_PATH = r"`(\w[\w./-]*(?: [\w./()-]+){1,5}(?:\.\w+|/))(?::[\w:-]+)?`"


def cited_paths(entry: Entry) -> list[str]:
    """Return everything in an entry that could be a file or a folder."""
    paths = links.cited_files(entry.body) + re.findall(_SPACED_PATH, markdown.mask(entry.body))
    return list(dict.fromkeys(paths + links.fixed_starts(entry.applies_to)))


class PathIndex:
    """Some files, and each folder above one."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, set[str]] = {}  # each path under its last part
        for path in paths:
            while path:
                folder, _, name = path.rpartition("/")
                namesakes = self._by_name.setdefault(name, set())
                if path in namesakes:  # so are the folders above it
                    break
                namesakes.add(path)
                path = folder

    def __contains__(self, path: str) -> bool:
        return path in self._by_name.get(path.rpartition("/")[2], ())

    def ending_in(self, tail: str) -> list[str]:
        """Return the paths that `tail` could mean. One that is spelled in full is the only one."""
        tail = tail.rstrip("/")
        if tail in self:
            return [tail]
        namesakes = self._by_name.get(tail.rpartition("/")[2], ())
        return sorted(path for path in namesakes if path.endswith(f"/{tail}"))


class KnownPaths:
    """The project's files and folders. People cite the tail of a path, so a tail counts too.

    Where git cannot list them, only the disk is asked. With a `strict_git`, that raises instead.
    """

    def __init__(self, project: Project, strict_git: Git | None = None) -> None:
        self.project = project
        self._strict_git = strict_git
        self._answers: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        path = path.rstrip("/")
        if path not in self._answers:
            self._answers[path] = (
                os.path.lexists(self.project.path(path))
                or bool(self.index.ending_in(path))
                or self.is_in_unfetched_submodule(path)
            )
        return self._answers[path]

    @cached_property
    def _letters(self) -> dict[str, str]:
        """Each file, with the letter that git gives it."""
        ask = self._strict_git.run if self._strict_git else self.project.git.ask
        records = ask("ls-files", "-z", "-t", "-cod", "--exclude-standard").split("\0")
        # A removed file is listed as tracked and then as removed, and the later letter stays.
        return {record[2:]: record[0] for record in records if record}

    def listed_as(self, letter: str) -> list[str]:
        """Return the files that are `TRACKED`, `UNTRACKED` or `LEFT_OUT`."""
        return [path for path, its_letter in self._letters.items() if its_letter == letter]

    @cached_property
    def files(self) -> list[str]:
        """The files that exist, here or in a full checkout."""
        return [path for path, letter in self._letters.items() if letter != _REMOVED]

    @cached_property
    def index(self) -> PathIndex:
        """Those files, and their folders."""
        return PathIndex(self.files)

    def is_unlisted(self, path: str) -> bool:
        """Say whether a place exists and git lists nothing below it, as if it is ignored."""
        if self.is_in_unfetched_submodule(path):
            return True
        inside = path.rstrip("/") + "/"
        is_listed = any(name.startswith(inside) for name in self.files)
        return not is_listed and os.path.lexists(self.project.path(path))

    def is_in_unfetched_submodule(self, path: str) -> bool:
        """Git lists a submodule like a file, and its folder has no `.git` until it is fetched."""
        while path := path.rpartition("/")[0]:
            if path in self._letters:
                folder = self.project.path(path)
                is_folder = os.path.isdir(folder) and not os.path.islink(folder)
                is_fetched = os.path.exists(os.path.join(folder, ".git"))
                return self._letters[path] == LEFT_OUT or (is_folder and not is_fetched)
        return False
