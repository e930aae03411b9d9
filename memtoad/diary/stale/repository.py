"""What git knows of the project's files and identifiers, today and at earlier commits."""

from __future__ import annotations

import re
import time
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from memtoad.git import Git, GitError
from memtoad.project import ENGINE, Project

# A partial clone would otherwise download each old file that it is asked about.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
# Prose goes on naming what the code has dropped, so it is no evidence either way.
_PROSE = "*.md *.mdx *.mdc *.rst *.adoc changelog changelog.txt changes.txt".split()
_NOT_CODE = [f":(exclude,icase){pattern}" for pattern in (*_PROSE, ENGINE)]
# These undo the settings that change what git prints.
_LOG = "log --no-color --no-show-signature --no-ext-diff --no-textconv --root".split()
_GREP = "grep --no-color --no-line-number --no-column --no-full-name --no-recurse-submodules"
_REMOVALS = ("-z", "-M", "--name-status", "--diff-filter=DR", "--relative")
# Git reads everything once for each name. For more than these, one pattern for all is quicker.
_MOST_NAMES = 100
_ANY_NAME = "_|[a-z][A-Z]"


class Removal(NamedTuple):
    """A path that went away. A file that was deleted has no new path."""

    time: float
    path: str
    new_path: str | None


class Line(NamedTuple):
    """A line of code that holds a name."""

    name: str
    commit: str  # empty in the work tree
    path: str
    text: str


class Repository:
    """Git, asked within one allowance of time. A failure raises, so that none reads as a loss."""

    def __init__(self, project: Project, seconds: float) -> None:
        self.project = project
        self._deadline = time.monotonic() + seconds

    @property
    def _git(self) -> Git:
        return Git(self.project.root, _OFFLINE, seconds=self._deadline - time.monotonic())

    def log(self, *args: str) -> str:
        """Return what `git log` prints."""
        return self._git.run(*_LOG, *args)

    @cached_property
    def _listing(self) -> dict[str, str]:
        """Each path with its letter: ? untracked, R removed, S left out of a sparse checkout."""
        listing = self._git.run("ls-files", "-z", "-t", "-cod", "--exclude-standard")
        return {record[2:]: record[0] for record in listing.split("\0") if record}

    @property
    def files(self) -> list[str]:
        """Today's files, with those that a sparse checkout leaves out."""
        return [path for path, letter in self._listing.items() if letter != "R"]

    def ignored(self, paths: set[str]) -> set[str]:
        """Return those paths that git ignores. A missing folder has to be spelled as one."""
        if not paths:
            return set()
        spellings = [f"./{path}" for path in paths] + [f"./{path}/" for path in paths]
        return {path.removeprefix("./").rstrip("/") for path in self._git.ignored(spellings)}

    def removals(self, since: int) -> list[Removal]:
        """Return the deletions and renames since a time, in order, the uncommitted ones last."""
        span = ("--topo-order", "--reverse", f"--max-age={since}")
        removals = list(_removals(self.log("--format=%ct", *_REMOVALS, *span)))
        # Git sees a plain `mv` as a deletion and an untracked file.
        untracked = [path for path, letter in self._listing.items() if letter == "?"]
        by_name = {path.rpartition("/")[2]: path for path in untracked}
        for removal in _removals(self._git.run("diff-index", *_REMOVALS, "HEAD", "--")):
            namesake = by_name.get(removal.path.rpartition("/")[2])
            removals.append(removal._replace(new_path=removal.new_path or namesake))
        return removals

    def existing(self, places: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Return those pairs of a commit and a path in which the commit has the path."""
        asked = [(commit, path) for commit, path in places if "\n" not in path]
        if not asked:
            return set()
        questions = "".join(f"{commit}:./{path}\n" for commit, path in asked)
        answers = self._git.run("cat-file", "--batch-check=found", stdin=questions).split("\n")
        return {place for place, answer in zip(asked, answers) if answer == "found"}

    def holders(self, names: set[str]) -> dict[str, str]:
        """Return a file that holds each name today, if one does."""
        found = {line.name: line.path for line in self.lines_with(names, [])}
        # Git does not search what a sparse checkout leaves out.
        if len(found) < len(names) and "S" in self._listing.values():
            for line in self.lines_with(names - set(found), ["HEAD"]):
                if self._listing.get(line.path) == "S":
                    found[line.name] = line.path
        return found

    def lines_with(self, names: set[str], commits: Collection[str]) -> Iterator[Line]:
        """Yield the lines of code that hold any of the names, at some commits or else today."""
        wanted = ("-F", "-f", "-") if len(names) <= _MOST_NAMES else ("-E", "-e", _ANY_NAME)
        where = commits or ["--untracked"]
        args = (*_GREP.split(), "-z", "-I", *wanted, *where, "--", ".", *_NOT_CODE)
        code, output, errors = self._git.call(*args, stdin="\n".join(names))
        if code not in (0, 1):  # 1 means no match
            raise GitError("git_failed", f"git grep failed: {errors}")
        for record in output.split("\n"):
            path, _, text = record.partition("\0")
            commit = ""
            if commits:
                commit, _, path = path.partition(":")
            for name in names.intersection(re.findall(r"\w+", text)):
                yield Line(name, commit, path, text)


def _removals(output: str) -> Iterator[Removal]:
    """Read `--name-status`, in which each commit's time comes before its files."""
    when = float("inf")  # not committed yet
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if field.strip().isdigit():
            when = int(field)
        elif "R" in field:
            yield Removal(when, next(fields), next(fields))
        else:
            yield Removal(when, next(fields), None)
