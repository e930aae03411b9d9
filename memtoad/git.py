"""The only code that runs git."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import os
from collections.abc import Mapping
from typing import NamedTuple, Optional

from memtoad.errors import MemtoadError

_NAME_STATUS = ("-z", "--name-status", "--no-renames", "--relative")
_IN_UTF8 = ("-c", "i18n.logOutputEncoding=UTF-8")  # whatever the user's terminal needs
_FATAL = 128  # git's exit code, for an unknown revision as for a repository that it refuses


class GitError(MemtoadError):
    """Git is missing, failed or took too long."""


class UnusableRepositoryError(MemtoadError):
    """Git cannot work here at all. It is no `GitError`, so that nobody takes it for a "no"."""


class StatusLine(NamedTuple):
    """A changed or untracked file. `letters` are git's two: for the index and the work tree."""

    letters: str
    path: str


class IndexEntry(NamedTuple):
    """A file in git's index. Any `stage` but 0 is a side of a conflict."""

    mode: str
    blob: str
    stage: int
    path: str

    @property
    def is_link(self) -> bool:
        """Whether it is a symbolic link."""
        return self.mode == "120000"


class Git:
    """Git, run in one folder. It never refreshes the index on its own."""

    def __init__(
        self, cwd: str, env: Optional[Mapping[str, str]] = None, seconds: float = 60
    ) -> None:
        self.cwd = cwd
        self._env = env or {}
        self._seconds = seconds

    def call(self, *args: str, stdin: str = "") -> tuple[int, str, str]:
        """Return the exit code, the output and the error output."""
        code, output, errors = self._start(args, stdin, self._env)
        if code == _FATAL:
            self.require_usable()
        return code, output, errors

    def require_usable(self) -> None:
        """Raise git's own reason if it refuses this repository. A folder outside git passes."""
        # This reads the configuration and the index, and lists nothing.
        code, _, errors = self._start(("ls-files", "--", ".git"), "", {**self._env, "LC_ALL": "C"})
        if code and "not a git repository (or any" not in errors:
            reason = " ".join(errors.replace("fatal: ", "").split())  # it may hold the cure
            raise UnusableRepositoryError("git_failed", f'git cannot work here: "{reason}".')

    def _start(
        self, args: tuple[str, ...], stdin: str, env: Mapping[str, str]
    ) -> tuple[int, str, str]:
        import subprocess  # most hook calls run no git, and this costs half an interpreter start

        try:
            done = subprocess.run(
                ["git", *_IN_UTF8, *args],
                cwd=self.cwd,
                env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", **env},
                input=stdin.encode("utf-8", "surrogateescape"),
                capture_output=True,
                timeout=self._seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise GitError("git_timeout", "git took too long to answer. Try again.") from None
        except (OSError, ValueError) as error:
            raise GitError("no_git", f"Cannot run git: {error}. Install git first.") from None
        output = done.stdout.decode("utf-8", "surrogateescape")
        return done.returncode, output, done.stderr.decode("utf-8", "replace").strip()

    def run(self, *args: str, stdin: str = "") -> str:
        """Return the output of a command that has to work."""
        code, output, errors = self.call(*args, stdin=stdin)
        if code:
            cause = errors.partition("\n")[0]
            raise GitError("git_failed", f"git {args[0]} failed: {cause}")
        return output

    def ask(self, *args: str) -> str:
        """Return the output without its last newline, or nothing when there is no answer."""
        try:
            return self.run(*args).removesuffix("\n")
        except GitError:
            return ""

    def paths(self, command: str, *args: str) -> list[str]:
        """Return the NUL-separated fields that a command prints."""
        return [field for field in self.ask(command, "-z", *args).split("\0") if field]

    def commit_id(self, revision: str) -> str:
        """Return the commit that a revision names, or nothing."""
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}")

    def branch(self) -> str:
        """Return the current branch, or nothing when HEAD is detached."""
        return self.ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")

    def ignored(self, paths: list[str]) -> list[str]:
        """Return those of `paths` that are untracked and ignored."""
        stdin = "".join(f"{path}\0" for path in paths)
        _, output, _ = self.call("check-ignore", "-z", "--stdin", stdin=stdin)  # 1 means none
        return output.split("\0")[:-1]

    def status(self, prefix: str) -> tuple[str, list[StatusLine]]:
        """Return the branch and the uncommitted files of this folder, whose name is `prefix`."""
        options = ("--porcelain", "--branch", "--no-ahead-behind", "-uall", "--no-renames")
        header, *lines = self.paths("status", *options, "--", ".") or [""]
        branch = header.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0]
        # A space follows the two letters, and the path starts at the repository's top.
        return branch, [StatusLine(line[:2], line[3:].removeprefix(prefix)) for line in lines]

    def index_entries(self, *pathspecs: str) -> list[IndexEntry]:
        """Return what the index holds for some paths, seen from this folder."""
        entries = []
        for record in self.paths("ls-files", "--stage", "--", *pathspecs):
            facts, _, path = record.partition("\t")
            mode, blob, stage = facts.split()
            entries.append(IndexEntry(mode, blob, int(stage), path))
        return entries

    def changes(self, command: str, *args: str) -> dict[str, str]:
        """Map each path in a diff, seen from this folder, to A, M, D, T or U."""
        return _by_path(self.run(command, *_NAME_STATUS, *args))

    def staged_changes(self, parent: str) -> dict[str, str]:
        """Return the `changes` that the index would commit on top of `parent`."""
        return self.changes("diff-index", "--cached", "--ita-invisible-in-index", parent, "--")

    def show(self, commit: str, form: str = "%H") -> tuple[str, dict[str, str]]:
        """Return a commit in a form of `git log`, and its `changes`. A merge has none."""
        options = ("--always", "--no-show-signature", f"--format={form}", "-r", "--root")
        text, _, listing = self.run("diff-tree", *_NAME_STATUS, *options, commit).partition("\0")
        return text, _by_path(listing.removeprefix("\n"))

    def empty_tree(self) -> str:
        """Return what a first commit is compared with."""
        return self.run("hash-object", "-t", "tree", "--stdin").strip()


def _by_path(listing: str) -> dict[str, str]:
    fields = listing.split("\0")
    statuses, paths = fields[::2], fields[1::2]
    return dict(zip(paths, statuses))
