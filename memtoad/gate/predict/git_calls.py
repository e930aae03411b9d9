"""Git's side of a shell command: which repository each call means, and what it does there."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from contextlib import ExitStack

from memtoad import files
from memtoad.gate import exemptions
from memtoad.gate.may_commit import GIT_COMMANDS
from memtoad.gate.predict.commit import PredictedCommit
from memtoad.gate.predict.git_options import Options, read_options
from memtoad.gate.predict.sandbox import Doubt, Sandbox
from memtoad.gate.predict.shell_state import UNKNOWN, ShellState
from memtoad.gate.predict.unsure import UnsureError
from memtoad.git import Git
from memtoad.project import Project, find_project, find_repository

_FOLLOWED = {"commit", "add", "rm", "mv", "reset", "restore", "checkout", "switch", "clean"}
_UNFOLLOWED = set(
    "am apply cherry-pick init merge pull read-tree rebase revert stash update-index".split()
)
_NO_COMMIT = ("dry-run", "short", "porcelain", "long", "null", "help")
_HARMLESS = ("-p", "-P", "--paginate", "--no-pager", "--no-optional-locks", "--no-advice")
_ALIAS_DEPTH = 10


class GitCalls:
    """Plays git calls in a `Sandbox` per repository. `steps` counts those that changed one."""

    def __init__(
        self, cleanup: ExitStack, launch_folder: str, wants_patches: Callable[[Project], bool]
    ) -> None:
        self._wants_patches = wants_patches
        self.steps = 0
        self.files_changed = False
        self._cleanup = cleanup
        self._launch_folder = launch_folder
        self._sandboxes: dict[str, Sandbox | None] = {}
        self._doubts: list[Doubt] = []

    def commits(self) -> list[PredictedCommit]:
        """Return the commits so far."""
        commits = []
        for sandbox in self._sandboxes.values():
            if sandbox:
                commits += sandbox.verdicts
        return commits

    def doubt(self, path: str, *, only_new: bool = False) -> None:
        """Note that changes under `path` may be gone by the time they are staged."""
        if UNKNOWN in path:
            raise UnsureError
        self._doubts.append(Doubt(os.path.realpath(path), only_new))

    def git(self, argv: list[str], shell: ShellState, source: str) -> bool | str | None:
        """Return a call's status, or the script of a shell alias, with `shell` set up for it."""
        aliases: dict[str, str] = {}
        for _ in range(_ALIAS_DEPTH):
            argv = _apply_global_options(argv, shell, aliases)
            if not argv:
                return True
            command = "add" if argv[0] == "stage" else argv[0]
            if command == "commit" or command in GIT_COMMANDS:
                return self._run(command, argv[1:], shell, source)
            if UNKNOWN in command + shell.cwd:
                raise UnsureError
            alias = aliases.get(command) or Git(shell.cwd).ask("config", f"alias.{command}")
            if alias.startswith("!"):
                shell.cwd = (find_repository(shell.cwd) or (shell.cwd,))[0]
                shell.arguments = argv[1:]
                return f'{alias[1:]} "$@"' if argv[1:] else alias[1:]
            if not alias:
                return None
            argv = _split(alias) + argv[1:]
        raise UnsureError

    def _run(self, command: str, argv: list[str], shell: ShellState, source: str) -> bool | None:
        asks = command == "diff" and "--quiet" in argv
        looks = command == "stash" and argv[:1] in (["list"], ["show"])
        if looks or not (asks or command in _FOLLOWED or command in _UNFOLLOWED):
            return None
        sandbox = self._sandbox(shell)
        if sandbox is None:
            return None
        if command in _UNFOLLOWED:
            raise UnsureError
        if command == "clean":
            self.doubt(shell.cwd, only_new=True)
            return True
        if asks:
            return self._ask(sandbox, argv, shell.cwd)
        options = read_options(command, argv)
        if options.has(*_NO_COMMIT):
            return None
        self.steps += 1
        if command == "commit":
            message = " ".join([source, *argv, _message_file(options, shell)])
            return sandbox.commit(
                options,
                shell.cwd,
                exemptions.is_skipped(shell.variables, message),
                self._wants_patches(sandbox.project),
            )
        worked = self._stage(sandbox, command, options, shell)
        if not worked and self.files_changed:
            raise UnsureError  # an earlier step may have created what git could not find
        return worked

    def _ask(self, sandbox: Sandbox, argv: list[str], cwd: str) -> bool | None:
        try:
            options = read_options("diff", argv)
        except UnsureError:
            return None
        return None if self.files_changed or options.operands else sandbox.is_clean(options, cwd)

    def _stage(self, sandbox: Sandbox, command: str, options: Options, shell: ShellState) -> bool:
        if command == "add":
            return sandbox.add(options.flags(), options.everything, shell.cwd)
        if command == "rm":
            return sandbox.remove(options, shell.cwd)
        if command == "mv":
            return sandbox.move(options.everything, shell.cwd)
        if command == "reset":
            return sandbox.reset(options, shell.cwd)
        if options.has("create", "force-create") and not options.everything:
            self.steps -= 1  # a new branch at HEAD changes nothing that a commit holds
            return True
        if options.has("source") or not options.everything:
            raise UnsureError
        if options.has("create", "force-create"):
            return sandbox.switch(options.operands)
        if command == "restore" or options.paths or os.path.exists(shell.path(options.operands[0])):
            return self._restore(sandbox, command, options, shell)
        return sandbox.switch(options.operands)

    def _restore(self, sandbox: Sandbox, command: str, options: Options, shell: ShellState) -> bool:
        if command != "restore" and options.operands and options.paths:
            raise UnsureError  # files come from another commit
        if options.has("worktree") or not options.has("staged"):
            for path in options.everything:
                magic = path.startswith(":") or set(path) & set("*?[")
                self.doubt(sandbox.project.top if magic else shell.path(path))
        return not options.has("staged") or sandbox.unstage("HEAD", options.everything, shell.cwd)

    def _sandbox(self, shell: ShellState) -> Sandbox | None:
        """Return the sandbox of the repository that git would use, if it has a diary."""
        if UNKNOWN in shell.cwd or "GIT_INDEX_FILE" in shell.variables:
            raise UnsureError
        shell.cwd = os.path.realpath(shell.cwd)
        repository = find_repository(shell.cwd)
        if not repository:
            return None
        for name, actual in zip(("GIT_WORK_TREE", "GIT_DIR"), repository):
            given = shell.variables.get(name)
            if given is not None and (UNKNOWN in given or shell.path(given) != actual):
                raise UnsureError
        top = repository[0]
        if top not in self._sandboxes:
            self._sandboxes[top] = self._open_sandbox(top, shell.cwd)
        return self._sandboxes[top]

    def _open_sandbox(self, top: str, cwd: str) -> Sandbox | None:
        for place in filter(None, (cwd, self._launch_folder)):
            project = find_project(place)
            if project and project.top == top and project.has_diary():
                if os.path.exists(os.path.join(project.git_dir, "index.lock")):
                    raise UnsureError  # another git is at work, or this call will fail
                return Sandbox(project, self._cleanup, self._doubts)
        return None


def _apply_global_options(argv: list[str], shell: ShellState, aliases: dict[str, str]) -> list[str]:
    """Read the options before the subcommand. `-c` never reaches git, since it can run programs."""
    while argv and argv[0].startswith("-"):
        option, sign, value = argv[0].partition("=")
        argv = argv[1:]
        if option in ("-C", "-c", "--git-dir", "--work-tree") and not sign and argv:
            value, argv = argv[0], argv[1:]
        if option == "-C":
            shell.cwd = shell.path(value)
            if UNKNOWN not in shell.cwd and not os.path.isdir(shell.cwd):
                raise UnsureError
        elif option == "-c" and value.startswith("alias."):
            name, _, expansion = value.removeprefix("alias.").partition("=")
            aliases[name] = expansion
        elif option in ("--git-dir", "--work-tree"):
            shell.variables["GIT_DIR" if option == "--git-dir" else "GIT_WORK_TREE"] = value
        elif option in ("--version", "--help", "-h", "-v"):
            return []
        elif option != "-c" and option not in _HARMLESS:
            raise UnsureError
    tree = shell.variables.get("GIT_WORK_TREE")
    if tree and "GIT_DIR" in shell.variables and UNKNOWN not in shell.path(tree):
        for name in ("GIT_DIR", "GIT_WORK_TREE"):
            shell.variables[name] = shell.path(shell.variables[name])
        if not os.path.join(shell.cwd, "").startswith(os.path.join(shell.path(tree), "")):
            shell.cwd = shell.path(tree)
    return argv


def _message_file(options: Options, shell: ShellState) -> str:
    path = shell.path(options.given.get("file", ""))
    data = files.read_bytes(path) if UNKNOWN not in path and os.path.isfile(path) else None
    return (data or b"").decode("utf-8", "replace")


def _split(alias: str) -> list[str]:
    try:
        return shlex.split(alias)
    except ValueError:
        raise UnsureError from None
