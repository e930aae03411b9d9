"""What git knows of the project's files and identifiers, today and at earlier commits."""

from __future__ import annotations

import re
import time
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from memtoad.diary.stale.file_list import FileList
from memtoad.git import Git, GitError
from memtoad.project import ENGINE, Project

# A partial clone would otherwise download each old file that it is asked about.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
# Prose goes on naming what the code has dropped, so it is no evidence either way.
_PROSE = (
    "*.md *.mdx *.mdc *.rst *.adoc changelog changelog.txt changelog*/*.txt changes.txt".split()
)
_NOT_CODE = [f":(top,glob,icase,exclude)**/{pattern}" for pattern in (*_PROSE, f"{ENGINE}/**")]
# These undo the settings that change what git prints.
_LOG = "log --no-color --no-show-signature --no-ext-diff --no-textconv --root".split()
_GREP = "grep --no-color --no-line-number --no-column --no-full-name -z"
_REMOVALS = ("-z", "-M", "--raw", "--abbrev=7", "--diff-filter=DR", "--relative")
_EMPTY_FILE = ("e69de29", "473a0f4")  # how its id starts, in SHA-1 and in SHA-256
# Git reads everything once for each name. For more than these, one pattern for all is quicker.
_MOST_NAMES = 100
_ANY_NAME = "_|[a-z][A-Z]"


class Removal(NamedTuple):
    """A path that went away. A file that was deleted has no new path."""

    time: float
    path: str
    new_path: str | None
    is_empty: bool

    @property
    def is_placeholder(self) -> bool:
        """Git takes any `.gitkeep` or empty `__init__.py` for a rename of any other."""
        return self.is_empty and self.path.rpartition("/")[2].startswith((".", "_"))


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
    def file_list(self) -> FileList:
        """Today's files."""
        return FileList.of(self._git)

    def out_of_sight(self, paths: set[str]) -> set[str]:
        """Return the paths that may well exist in another clone, or after a build."""
        if not paths:
            return set()
        unfetched = set(filter(self.file_list.is_in_unfetched_submodule, paths))
        spellings = []
        for path in paths - unfetched:
            spellings += [f"./{path}", f"./{path}/"]  # a missing folder has to be spelled as one
        ignored = {path.removeprefix("./").rstrip("/") for path in self._git.ignored(spellings)}
        return unfetched | ignored

    def removals(self, since: int) -> list[Removal]:
        """Return the deletions and renames since a time, in order, the uncommitted ones last."""
        span = ("--topo-order", "--reverse", f"--max-age={since}")
        removals = list(_removals(self.log("--format=%ct", *_REMOVALS, *span)))
        # Git sees a plain `mv` as a deletion and an untracked file.
        by_name = {path.rpartition("/")[2]: path for path in self.file_list.untracked()}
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
        if len(found) < len(names) and (left_out := self.file_list.left_out()):
            for line in self.lines_with(names - set(found), ["HEAD"]):
                if line.path in left_out:
                    found[line.name] = line.path
        return found

    def distant_holders(self, names: set[str]) -> dict[str, str]:
        """Look further: in submodules, beside the project, and in what git takes for binary."""
        if not names:
            return {}
        options = ("--recurse-submodules", "--text", "--only-matching", "-w", "-F", "-f", "-")
        found = {}
        for record in self._grep(names, *options, "--", ":/"):
            path, _, name = record.partition("\0")
            found[name] = path
        return found

    def lines_with(self, names: set[str], commits: Collection[str]) -> Iterator[Line]:
        """Yield the lines of code that hold any of the names, at some commits or else today."""
        wanted = ("-F", "-f", "-") if len(names) <= _MOST_NAMES else ("-E", "-e", _ANY_NAME)
        where = commits or ["--untracked"]
        options = ("--no-recurse-submodules", "-I", *wanted, *where)
        for record in self._grep(names, *options, "--", "."):
            path, _, text = record.partition("\0")
            commit = ""
            if commits:
                commit, _, path = path.partition(":")
            for name in names.intersection(re.findall(r"\w+", text)):
                yield Line(name, commit, path, text)

    def _grep(self, names: set[str], *args: str) -> list[str]:
        stdin = "\n".join(names)
        code, output, errors = self._git.call(*_GREP.split(), *args, *_NOT_CODE, stdin=stdin)
        if code not in (0, 1):  # 1 means no match
            raise GitError("git_failed", f"git grep failed: {errors}")
        return output.split("\n")[:-1]


def _removals(output: str) -> Iterator[Removal]:
    """Read `--raw`, in which each commit's time comes before its files."""
    when = float("inf")  # not committed yet
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if field.strip().isdigit():
            when = int(field)
            continue
        _old_mode, _new_mode, old_id, _new_id, status = field.split()
        path = next(fields)
        new_path = next(fields) if status.startswith("R") else None
        yield Removal(when, path, new_path, is_empty=old_id.startswith(_EMPTY_FILE))
