"""What git knows of the project's files and identifiers, today and at earlier commits."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from memtoad.git import Git, GitError
from memtoad.project import ENGINE, Project

# A partial clone would otherwise download each old file that it is asked about.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
# Prose goes on naming what the code has dropped, so it is no evidence either way.
_PROSE = "*.md *.mdx *.mdc *.markdown *.rst *.adoc".split()
_NOT_CODE = [f":(exclude,icase){pattern}" for pattern in (*_PROSE, ENGINE)]
_GREP = "grep -z -I -F -w --no-color --no-line-number --no-column --no-recurse-submodules".split()
_CHANGES = ("-z", "-M", "--name-status", "--diff-filter=DR", "--relative")


class Removal(NamedTuple):
    """A path that went away. A file that was deleted has no new path."""

    path: str
    new_path: str | None


class Line(NamedTuple):
    """A line of code."""

    commit: str  # empty in the work tree
    path: str
    text: str


class Repository:
    """Git, asked within one allowance of time. Any failure raises, so that none reads as a loss."""

    def __init__(self, project: Project, seconds: float) -> None:
        self.project = project
        self._deadline = time.monotonic() + seconds

    @property
    def git(self) -> Git:
        """Git, with the time that is left."""
        seconds = self._deadline - time.monotonic()
        return Git(self.project.root, _OFFLINE, seconds)

    def log(self, *args: str) -> str:
        """Run `git log`, unaffected by the settings that change what it prints."""
        plain = ("--no-color", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--root")
        return self.git.run("log", *plain, *args)

    @cached_property
    def _listing(self) -> dict[str, str]:
        """Each path with git's letter for it. For one that is listed twice, the last counts."""
        listing = self.git.run("ls-files", "-z", "-t", "-cod", "--exclude-standard")
        return {record[2:]: record[0] for record in listing.split("\0") if record}

    @cached_property
    def files(self) -> list[str]:
        """Today's files, with those that a sparse checkout leaves out."""
        return [path for path, letter in self._listing.items() if letter != "R"]

    def is_left_out(self, path: str) -> bool:
        """Say whether a file is missing only because the checkout is sparse."""
        return self._listing.get(path) == "S"

    def removals(self, since: str) -> list[Removal]:
        """Return the deletions and renames after a commit, in order, the uncommitted ones last."""
        span = ("--topo-order", "--reverse", f"{since}..HEAD", "--")
        removals = list(_removals(self.log("--format=", *_CHANGES, *span)))
        # Git sees a plain `mv` as a deletion and an untracked file.
        untracked = [path for path, letter in self._listing.items() if letter == "?"]
        by_name = {path.rpartition("/")[2]: path for path in untracked}
        for path, new_path in _removals(self.git.run("diff-index", *_CHANGES, "HEAD", "--")):
            removals.append(Removal(path, new_path or by_name.get(path.rpartition("/")[2])))
        return removals

    def existing(self, places: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
        """Return those pairs of a commit and a path in which the commit has the path."""
        asked = [(commit, path) for commit, path in places if "\n" not in path]
        questions = "".join(f"{commit}:./{path}\n" for commit, path in asked)
        answers = self.git.run("cat-file", "--batch-check=found", stdin=questions).split("\n")
        return {place for place, answer in zip(asked, answers) if answer == "found"}

    def lines_with(self, names: Iterable[str], commits: Collection[str] = ()) -> Iterator[Line]:
        """Yield the lines of code that hold any of the names, at some commits or else today."""
        where = commits or ["--untracked"]
        args = (*_GREP, "-f", "-", *where, "--", ".", *_NOT_CODE)
        code, output, errors = self.git.call(*args, stdin="\n".join(names))
        if code > 1 or errors:  # 1 means no match
            raise GitError("git_failed", f"git grep failed: {errors}")
        for record in output.split("\n")[:-1]:
            path, _, text = record.partition("\0")
            commit = ""
            if commits:
                commit, _, path = path.partition(":")
            yield Line(commit, path, text)


def _removals(output: str) -> Iterator[Removal]:
    fields = iter(output.split("\0")[:-1])
    for status in fields:
        path = next(fields)
        yield Removal(path, next(fields) if "R" in status else None)
