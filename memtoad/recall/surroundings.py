"""What the user is working on: the folder, the changed files and the branch."""

from __future__ import annotations

from memtoad import files
from memtoad.diary.model import ENTRY_FILES
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES
from memtoad.recall.index import Index

_TRUNKS = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
_FILE_LIMIT = 200


class Surroundings:
    """`nearby` and `from_branch` hold entry numbers. Outside git, only the folder is known."""

    def __init__(self, index: Index, cwd: str) -> None:
        self._index = index
        project = index.project
        self.folder = project.relative(cwd) or ""
        self.branch = ""
        self.files: list[str] = []
        self.from_branch: set[int] = set()
        if project.git_dir:
            self._ask_git()
        self.files = [f for f in self.files if not f.startswith(("diary/", ".claude/"))][
            :_FILE_LIMIT
        ]
        self.nearby = set(index.for_paths(self.files))
        if self.folder:
            self.nearby |= index.for_folder(self.folder)

    def _ask_git(self) -> None:
        project = self._index.project
        git = project.git
        options = ("--porcelain", "--branch", "--no-ahead-behind", "-uall", "--no-renames")
        header, *changes = git.paths("status", *options, "--", ".") or [""]
        self.branch = header[3:].partition("...")[0].removeprefix("No commits yet on ")
        self.files = [line[3 + len(project.prefix) :] for line in changes]
        if self.branch in ("main", "master", ""):
            return
        base = next(filter(None, (git.ask("merge-base", "HEAD", trunk) for trunk in _TRUNKS)), "")
        if base:
            self.files += git.paths("diff-tree", "-r", "--name-only", "--relative", base, "HEAD")
        if base and set(self.files) & set(DIARY_FILES[1:]):
            keys = self._added_since(base)[:500]
            query = f"SELECT id FROM entries WHERE key IN ({', '.join('?' * len(keys))})"
            self.from_branch = {number for (number,) in self._index.rows(query, *keys)}

    def _added_since(self, base: str) -> list[str]:
        """Diffing a large diary is slow, so the answer is kept until either side changes."""
        project, names = self._index.project, list(ENTRY_FILES.values())
        path, version = (
            project.cache_path("branch.json"),
            [base, *map(self._index.stamps.get, names)],
        )
        cached = files.read_state(path)
        if cached.get("version") == version:
            return list(cached["keys"])
        diff = project.git.ask("diff-index", "-p", "-U0", "--no-color", base, "--", *names)
        headings = (line[4:].split() for line in diff.split("\n") if line.startswith("+## "))
        keys = [words[0].strip("`").casefold() for words in headings if words]
        try:
            files.write_state(path, {"version": version, "keys": keys})
        except MemtoadError:
            return keys  # an unwritable cache only costs time
        return keys
