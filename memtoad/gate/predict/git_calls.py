"""Git's side of a shell command: which repository each call means, and what it does there."""

from __future__ import annotations

import os
import re
from contextlib import ExitStack

from memtoad import files
from memtoad.gate import rule
from memtoad.gate.bracket import GIT_COMMANDS
from memtoad.gate.predict.dry_run import CommitOptions, DryRun, PredictedCommit, read_commit_options
from memtoad.gate.predict.shell_state import UNKNOWN, ShellState, Status, UnsureError, Writes
from memtoad.git import Git
from memtoad.project import find_project, find_repository

_READING = {"status", "log", "diff", "show", "rev-parse", "ls-files", "fetch"}
_IS_CLEAN = ("--quiet diff", "--cached --quiet diff", "--quiet --staged diff")  # words sorted
_PLAIN_LOOK = r"-[sb\d]+|--(short|porcelain|stat|oneline|cached|staged|name-\w+)"
_STAGING_OPTION = r"-[AufvNrq]+|--(all|update|force|verbose|cached|quiet)?"
_HARMLESS_SETTING = r"(?i)(user\.\w+|commit\.gpgsign|core\.(hookspath|editor))="
_NEW_BRANCH = r"(?:checkout (?:-q )?-q?b|switch (?:-q )?-q?c) (\w[\w./-]*)"


class GitCalls:
    """Plays git calls in a `DryRun` per repository, and collects the `commits`."""

    def __init__(self, cleanup: ExitStack, writes: Writes, launch_folder: str) -> None:
        self.commits: list[PredictedCommit] = []
        self._cleanup = cleanup
        self._writes = writes
        self._launch_folder = launch_folder
        self._dry_runs: dict[str, DryRun] = {}

    def play(self, argv: list[str], shell: ShellState, stdin: str) -> Status:
        """Play one call, given the words after `git`."""
        argv = _without_alias(_after_global_options(argv, shell), shell.cwd)
        command, *arguments = argv
        if command == "commit":
            self._commit(read_commit_options(arguments), shell, stdin)
            return True
        if command in ("add", "rm"):
            return self._stage(command, arguments, shell)
        if " ".join(sorted(argv)) in _IS_CLEAN and not self._writes.any():
            return self._dry_run(shell).is_clean(staged=len(arguments) > 1)
        if command in _READING or argv == ["branch", "--show-current"]:
            return True if all(re.fullmatch(_PLAIN_LOOK, word) for word in arguments) else None
        if branch := re.fullmatch(_NEW_BRANCH, " ".join(argv)):
            # A new branch changes nothing that is committed, but its name may be taken.
            return not Git(shell.cwd).commit_id(f"refs/heads/{branch[1]}")
        raise UnsureError

    def _stage(self, command: str, arguments: list[str], shell: ShellState) -> bool:
        operands = [word for word in arguments if not re.fullmatch(_STAGING_OPTION, word)]
        if any(word.startswith("-") for word in operands):  # an option that we do not know
            raise UnsureError
        paths = [shell.path(word) for word in operands]
        if any(map(self._writes.cover, paths)):
            raise UnsureError
        dry_run = self._dry_run(shell)
        if command == "add":
            return dry_run.add(arguments, shell.cwd)
        dry_run.remove(arguments, shell.cwd)
        if "--cached" not in arguments:
            for path in paths:
                if not os.path.lexists(path):  # a pattern, which may stand for any file
                    raise UnsureError
                self._writes.add(path)
        return True

    def _commit(self, options: CommitOptions, shell: ShellState, stdin: str) -> None:
        message = self._message(options, shell, stdin)
        if UNKNOWN in message or any(UNKNOWN in path for path in options.paths):
            raise UnsureError
        if not message.strip() and not (options.has("--amend") and options.has("--no-edit")):
            raise UnsureError  # an editor supplies the message, or git refuses
        value = shell.variables.get(rule.SKIP_VARIABLE, "")
        skipped = rule.is_skip_variable_set(value) or rule.has_skip_phrase(message)
        self.commits.append(self._dry_run(shell).commit(options, shell.cwd, skipped))

    def _message(self, options: CommitOptions, shell: ShellState, stdin: str) -> str:
        if options.has("--message") and options.has("--file"):
            raise UnsureError
        parts = options.given.get("--message", []) + options.given.get("--trailer", [])
        for name in options.given.get("--file", []):
            path = shell.path(name)
            if name == "-":
                parts.append(stdin)
            elif os.path.isfile(path) and not self._writes.cover(path):
                parts.append((files.read_bytes(path) or b"").decode("utf-8", "replace"))
            else:
                raise UnsureError
        return "\n".join(parts)

    def _dry_run(self, shell: ShellState) -> DryRun:
        repository = find_repository(shell.cwd)
        for place in filter(None, (shell.cwd, self._launch_folder)):
            project = find_project(place)
            if repository and project and project.top == repository[0] and project.has_diary():
                if project.top not in self._dry_runs:
                    self._dry_runs[project.top] = DryRun(project, self._writes, self._cleanup)
                return self._dry_runs[project.top]
        raise UnsureError


def _after_global_options(argv: list[str], shell: ShellState) -> list[str]:
    """Return the subcommand and its arguments, and move `shell` to where git would work."""
    shell.cwd = os.path.realpath(shell.cwd)
    while len(argv) > 1 and argv[0].startswith("-"):
        if argv[0] in ("--no-pager", "-P"):
            argv = argv[1:]
            continue
        if argv[0] == "-C":
            shell.enter(argv[1])
            shell.cwd = os.path.realpath(shell.cwd)
        elif argv[0] != "-c" or not re.match(_HARMLESS_SETTING, argv[1]):
            raise UnsureError
        argv = argv[2:]
    if not argv:
        raise UnsureError
    return argv


def _without_alias(argv: list[str], cwd: str) -> list[str]:
    """Expand an alias that is made of plain words."""
    if argv[0] == "commit" or argv[0] in GIT_COMMANDS:
        return argv
    alias = Git(cwd).ask("config", f"alias.{argv[0]}")
    if not re.fullmatch(r"\w[\w -]*", alias):
        raise UnsureError
    return alias.split() + argv[1:]
