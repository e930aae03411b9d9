"""The paths that entries cite, and finding them among today's files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property

from memtoad.diary.model import Entry
from memtoad.diary.read import links
from memtoad.git import Git, GitError
from memtoad.project import Project
from memtoad.text import markdown

# Only history can tell `docs/My notes.md` from `cat docs/notes.md`.
_SPACED_PATH = r"`(\w[\w./-]*(?: [\w./()-]+){1,5}(?:\.\w+|/))(?::[\w:-]+)?`"


def cited_paths(entry: Entry) -> list[str]:
    """Return everything in an entry that could be a file or a folder."""
    paths = links.cited_files(entry.body) + re.findall(_SPACED_PATH, markdown.mask(entry.body))
    return list(dict.fromkeys(paths + links.fixed_starts(entry.applies_to)))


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


class FileList:
    """Each path with git's letter: H tracked, ? untracked, R removed, S sparsely left out."""

    def __init__(self, root: str, letters: dict[str, str]) -> None:
        self._root = root
        self._letters = letters

    @classmethod
    def of(cls, git: Git) -> FileList:
        """Ask git, which raises outside a repository."""
        records = git.run("ls-files", "-z", "-t", "-cod", "--exclude-standard").split("\0")
        # A removed file is listed as tracked and then as removed, and the later letter stays.
        return cls(git.cwd, {record[2:]: record[0] for record in records if record})

    @cached_property
    def index(self) -> PathIndex:
        """The files that exist, here or in a full checkout."""
        return PathIndex.of(self.existing())

    def tracked_place(self, cited: str) -> str:
        """Return the one tracked path in this checkout that a citation means, if there is one."""
        places = self._checked_out.ending_in(cited)
        return places[0] if len(places) == 1 else ""

    @cached_property
    def _checked_out(self) -> PathIndex:
        return PathIndex.of(path for path, letter in self._letters.items() if letter == "H")

    def existing(self) -> list[str]:
        """Return the files that exist, here or in a full checkout."""
        return [path for path, letter in self._letters.items() if letter != "R"]

    def untracked(self) -> list[str]:
        """Return the files that git neither tracks nor ignores."""
        return [path for path, letter in self._letters.items() if letter == "?"]

    def left_out(self) -> set[str]:
        """Return the files that a sparse checkout does not have."""
        return {path for path, letter in self._letters.items() if letter == "S"}

    def is_in_unfetched_submodule(self, path: str) -> bool:
        """Git lists a submodule like a file, and its folder has no `.git` until it is fetched."""
        while path := path.rpartition("/")[0]:
            if path in self._letters:
                folder = os.path.join(self._root, path)
                is_folder = os.path.isdir(folder) and not os.path.islink(folder)
                is_fetched = os.path.exists(os.path.join(folder, ".git"))
                return self._letters[path] == "S" or (is_folder and not is_fetched)
        return False


class KnownPaths:
    """The project's files and folders. People cite the tail of a path, so a tail counts too."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._answers: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        path = path.rstrip("/")
        if path not in self._answers:
            on_disk = os.path.lexists(self.project.path(path))
            self._answers[path] = on_disk or self._is_known_to_git(path)
        return self._answers[path]

    def _is_known_to_git(self, path: str) -> bool:
        return bool(
            self._file_list.index.ending_in(path)
        ) or self._file_list.is_in_unfetched_submodule(path)

    @cached_property
    def files(self) -> list[str]:
        """The files that git lists."""
        return self._file_list.existing()

    def is_unlisted(self, path: str) -> bool:
        """Say whether a place exists and git lists nothing below it, as if it is ignored."""
        if self._file_list.is_in_unfetched_submodule(path):
            return True
        inside = path.rstrip("/") + "/"
        is_listed = any(name.startswith(inside) for name in self.files)
        return not is_listed and os.path.lexists(self.project.path(path))

    def has_ending(self, ending: str) -> bool:
        """Say whether any file's name ends so."""
        return any(name.endswith(ending) for name in self._file_list.index.by_name)

    @cached_property
    def _file_list(self) -> FileList:
        try:
            return FileList.of(self.project.git)
        except GitError:  # outside git, only the disk is asked
            return FileList(self.project.root, {})
