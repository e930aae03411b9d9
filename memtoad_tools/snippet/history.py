"""What git knows about the diary's files."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import git

from memtoad import files
from memtoad.project import DiaryFiles, Project
from memtoad.text.dates import Date
from memtoad.text.lines import split_lines
from memtoad_tools.snippet.period import local_day

_TRUNKS = ("refs/heads/main", "refs/heads/master", "refs/remotes/origin/HEAD")
# Everything that the user's git settings could change in the output is spelled out.
_LOG = (
    *("--format=commit %H %at", "--reverse", "--topo-order", "--root", "-p", "-U0", "--text"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-follow", "--no-show-signature"),
)


@dataclass(frozen=True)
class Addition:
    """The commit that first held something.

    `first` marks a file's first content, which may be far older than its commit. A shallow clone's
    oldest commit is `cut`: it seems to add whatever came before it.
    """

    commit: str
    day: Date
    first: bool
    cut: bool
    line: str = ""  # as it was first written


class DiaryHistory:
    """The repository that holds the diary, seen from `branch` or else from HEAD."""

    def __init__(self, project: Project, repo: git.Repo, branch: str) -> None:
        self._project = project
        self._repo = repo
        self._branch = branch

    @classmethod
    def open(cls, project: Project, branch: str) -> "DiaryHistory":
        """Find the repository. A diary that is a link may lie in another one than its project."""
        folder = os.path.dirname(os.path.realpath(project.path(project.diary.session)))
        if not os.path.isdir(folder):
            folder = project.root
        repo = git.Repo(folder, search_parent_directories=True, expand_vars=False)
        repo.git.rev_parse("--git-dir")  # fails if git distrusts the repository
        return cls(project, repo, branch)

    @cached_property
    def current_branch(self) -> str:
        """The branch that is checked out, or nothing on a detached HEAD."""
        return self._ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")

    @property
    def knows_branch(self) -> bool:
        """Whether the branch exists. One without a commit has no ref yet."""
        return bool(self._ref) or self._branch == self.current_branch

    @property
    def is_checked_out(self) -> bool:
        """Whether the work tree holds the diary to summarise."""
        return not self._ref or self._branch == self.current_branch

    @cached_property
    def _ref(self) -> str:
        name = self._branch
        if not name:
            return ""
        return self._existing(
            f"refs/heads/{name}", f"refs/remotes/{name}", f"refs/remotes/origin/{name}"
        )

    @cached_property
    def _tip(self) -> str:
        return self._ref or self._existing("HEAD")

    def close(self) -> None:
        """End GitPython's child processes, which a server would otherwise collect."""
        self._repo.close()

    def is_ignored(self, name: str) -> bool:
        """Say whether git keeps no record of a diary file."""
        return bool(self._ask("check-ignore", "--", self._path(name)))

    def committed_text(self, name: str) -> str | None:
        """Return a diary file as it was last committed, or None if it is not in that commit."""
        try:
            data = self._repo.git.cat_file(
                "blob", f"{self._tip or 'HEAD'}:{self._path(name)}", stdout_as_string=False
            )
        except git.GitCommandError:
            return None
        return str(data.decode("utf-8", "replace"))

    def additions(self, name: str, key_of: Callable[[str], str]) -> dict[str, Addition]:
        """Find when each key first appeared in a file. `key_of` gives a line's key, if any."""
        if not self._tip:
            return {}
        shallow = files.read_text(os.path.join(self._repo.common_dir, "shallow")) or ""
        # What moved with the diary first appeared in a former folder.
        names = [DiaryFiles.within(each).counterpart(name) for each in self._project.diary_folders]
        found_at = [self._path(each) for each in names] + self._former_paths(name)
        paths = [f":(literal){path}" for path in found_at if not path.startswith("../")]
        log = self._repo.git.log(*_LOG, self._tip, "--", *paths, as_process=True)
        found: dict[str, Addition] = {}
        for line in log.stdout:
            if line.startswith(b"commit "):
                _, commit, moment = line.decode().split()
                day = local_day(int(moment))
                addition = Addition(commit, day, first=not found, cut=commit in shallow)
            elif line.startswith(b"+") and not line.startswith(b"+++ "):
                # Git ends a line only at LF, so a file with CR endings arrives as one line.
                for part in split_lines(line[1:].decode("utf-8-sig", "replace")):
                    if key := key_of(part.rstrip("\r\n")):
                        found.setdefault(key, replace(addition, line=part.rstrip("\r\n")))
        log.wait()
        return found

    def _former_paths(self, name: str) -> list[str]:
        """A clone remembers only the folders that the diary has had since it was made."""
        renames = ("--follow", "--diff-filter=R", "--name-status", "--format=", "-z")
        path = f":(literal){self._path(name)}"
        log = self._ask("log", "--no-show-signature", *renames, self._tip, "--", path)
        return log.split("\0")[1::3]  # each rename is a letter, the old path and the new one

    def branch_commits(self) -> set[str]:
        """Return the commits that were made on the branch, as far as git can tell."""
        if not self._ref:
            return set()
        own = self._first_parents(self._ref)
        trunk = self._existing(*_TRUNKS)
        if trunk and self._branch not in self._names_of(trunk):
            own -= self._first_parents(trunk)
        # After a fast-forward, only the reflog still knows where a commit was made.
        moves = self._ask("log", "-g", "--no-show-signature", "--format=%H %gs", self._ref, "--")
        return own | set(re.findall(r"(?m)^(\w+) commit\b", moves))

    def _names_of(self, ref: str) -> tuple[str, str]:
        name = self._ask("rev-parse", "--abbrev-ref", ref).removeprefix("origin/")
        return name, f"origin/{name}"

    def _first_parents(self, ref: str) -> set[str]:
        return set(self._ask("rev-list", "--first-parent", ref, "--").split())

    def _existing(self, *refs: str) -> str:
        return next((ref for ref in refs if self._ask("show-ref", "--verify", ref)), "")

    def _path(self, name: str) -> str:
        top = os.path.realpath(self._repo.working_dir)
        return os.path.relpath(os.path.realpath(self._project.path(name)), top).replace(os.sep, "/")

    def _ask(self, command: str, *args: str) -> str:
        """Return git's answer, or nothing when it has none."""
        return str(getattr(self._repo.git, command)(*args, with_exceptions=False))
