"""The only code that runs git."""

from __future__ import annotations

import os
from collections.abc import Mapping

from memtoad.errors import MemtoadError

_NAME_STATUS = ("-z", "--name-status", "--no-renames", "--relative")
_IN_UTF8 = ("-c", "i18n.logOutputEncoding=UTF-8")  # whatever the user's terminal needs


class GitError(MemtoadError):
    """Git is missing, failed or took too long."""


class Git:
    """Git, run in one folder. It never refreshes the index on its own."""

    def __init__(self, cwd: str, env: Mapping[str, str] | None = None, seconds: float = 60) -> None:
        self.cwd = cwd
        self._env = env or {}
        self._seconds = seconds

    def call(self, *args: str, stdin: str = "") -> tuple[int, str, str]:
        """Return the exit code, the output and the error output."""
        import subprocess  # most hook calls run no git, and this costs half an interpreter start

        try:
            done = subprocess.run(
                ["git", *_IN_UTF8, *args],
                cwd=self.cwd,
                env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", **self._env},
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
