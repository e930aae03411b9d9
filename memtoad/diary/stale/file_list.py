"""Today's files as git lists them, which is more than the disk shows."""

from __future__ import annotations

import os

from memtoad.git import Git


class FileList:
    """Each path with git's letter: ? untracked, R removed, S left out of a sparse checkout."""

    def __init__(self, root: str, letters: dict[str, str]) -> None:
        self._root = root
        self._letters = letters

    @classmethod
    def of(cls, git: Git) -> FileList:
        """Ask git, which raises outside a repository."""
        records = git.run("ls-files", "-z", "-t", "-cod", "--exclude-standard").split("\0")
        # A removed file is listed as tracked and then as removed, and the later letter stays.
        return cls(git.cwd, {record[2:]: record[0] for record in records if record})

    def files(self) -> list[str]:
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
