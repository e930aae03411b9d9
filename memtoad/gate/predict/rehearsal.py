"""Git's side of a shell command: which repository each call means, and what it does there."""

from __future__ import annotations

import os

from memtoad import files
from memtoad.gate import rule
from memtoad.gate.predict.expand import UNKNOWN, Scope
from memtoad.gate.predict.git_options import Options
from memtoad.gate.predict.sandbox import Sandbox
from memtoad.gate.predict.shell import UnsureError
from memtoad.gate.screen import GIT_COMMANDS
from memtoad.git import Git
from memtoad.project import find_project, find_repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import ExitStack

_FOLLOWED = {"commit", "add", "rm", "mv", "reset", "restore", "checkout", "switch", "clean"}
_UNFOLLOWED = set(
    "am apply cherry-pick init merge pull read-tree rebase revert stash update-index".split()
)
_NO_COMMIT = ("dry-run", "short", "porcelain", "long", "null", "help")
_HARMLESS = ("-p", "-P", "--paginate", "--no-pager", "--no-optional-locks", "--no-advice")
_ALIAS_DEPTH = 10


class Rehearsal:
    """Plays git calls in a `Sandbox` per repository. `steps` counts those that changed one."""

    def __init__(self, cleanup: ExitStack, launch_folder: str) -> None:
        self.steps = 0
        self.files_changed = False
        self._cleanup = cleanup
        self._launch_folder = launch_folder
        self._sandboxes: dict[str, Sandbox | None] = {}
        self._doubts: list[tuple[str, bool]] = []

    def misses(self) -> list[rule.Miss]:
        """Return the commits so far that break the rule."""
        sandboxes = filter(None, self._sandboxes.values())
        return [miss for sandbox in sandboxes for miss in sandbox.verdicts if miss]

    def doubt(self, path: str, *, only_new: bool = False) -> None:
        """Note that changes under `path` may be gone by the time they are staged."""
        if UNKNOWN in path:
            raise UnsureError
        self._doubts.append((os.path.realpath(path), only_new))

    def git(self, argv: list[str], scope: Scope, source: str) -> bool | str | None:
        """Return a call's status, or the script of a shell alias, with `scope` set up for it."""
        aliases: dict[str, str] = {}
        for _ in range(_ALIAS_DEPTH):
            argv = _apply_global_options(argv, scope, aliases)
            if not argv:
                return True
            command = "add" if argv[0] == "stage" else argv[0]
            if command == "commit" or command in GIT_COMMANDS:
                return self._run(command, argv[1:], scope, source)
            if UNKNOWN in command + scope.cwd:
                raise UnsureError
            alias = aliases.get(command) or Git(scope.cwd).ask("config", f"alias.{command}")
            if alias.startswith("!"):
                scope.cwd = (find_repository(scope.cwd) or (scope.cwd,))[0]
                scope.arguments = argv[1:]
                return f'{alias[1:]} "$@"' if argv[1:] else alias[1:]
            if not alias:
                return None
            argv = _split(alias) + argv[1:]
        raise UnsureError

    def _run(self, command: str, argv: list[str], scope: Scope, source: str) -> bool | None:
        asks = command == "diff" and "--quiet" in argv
        looks = command == "stash" and argv[:1] in (["list"], ["show"])
        if looks or not (asks or command in _FOLLOWED or command in _UNFOLLOWED):
            return None
        sandbox = self._sandbox(scope)
        if sandbox is None:
            return None
        if command in _UNFOLLOWED:
            raise UnsureError
        if command == "clean":
            self.doubt(scope.cwd, only_new=True)
            return True
        if asks:
            return self._ask(sandbox, argv, scope.cwd)
        options = Options(command, argv)
        if options.has(*_NO_COMMIT):
            return None
        self.steps += 1
        if command == "commit":
            message = " ".join([source, *argv, _message_file(options, scope)])
            return sandbox.commit(options, scope.cwd, rule.is_skipped(scope.variables, message))
        worked = self._stage(sandbox, command, options, scope)
        if not worked and self.files_changed:
            raise UnsureError  # an earlier step may have created what git could not find
        return worked

    def _ask(self, sandbox: Sandbox, argv: list[str], cwd: str) -> bool | None:
        try:
            options = Options("diff", argv)
        except UnsureError:
            return None
        return None if self.files_changed or options.operands else sandbox.is_clean(options, cwd)

    def _stage(self, sandbox: Sandbox, command: str, options: Options, scope: Scope) -> bool:
        if command == "add":
            return sandbox.add(options.flags(), options.everything, scope.cwd)
        if command == "rm":
            return sandbox.remove(options, scope.cwd)
        if command == "mv":
            return sandbox.move(options.everything, scope.cwd)
        if command == "reset":
            return sandbox.reset(options, scope.cwd)
        if options.has("create", "force-create") and not options.everything:
            self.steps -= 1
            return True
        if options.has("source") or not options.everything:
            raise UnsureError
        if options.has("create", "force-create"):
            return sandbox.switch(options.operands)
        if command == "restore" or options.paths or os.path.exists(scope.path(options.operands[0])):
            return self._restore(sandbox, command, options, scope)
        return sandbox.switch(options.operands)

    def _restore(self, sandbox: Sandbox, command: str, options: Options, scope: Scope) -> bool:
        if command != "restore" and options.operands and options.paths:
            raise UnsureError  # files come from another commit
        if options.has("worktree") or not options.has("staged"):
            for path in options.everything:
                magic = path.startswith(":") or set(path) & set("*?[")
                self.doubt(sandbox.project.top if magic else scope.path(path))
        return not options.has("staged") or sandbox.unstage("HEAD", options.everything, scope.cwd)

    def _sandbox(self, scope: Scope) -> Sandbox | None:
        """Return the sandbox of the repository that git would use, if it has a diary."""
        if UNKNOWN in scope.cwd or "GIT_INDEX_FILE" in scope.variables:
            raise UnsureError
        scope.cwd = os.path.realpath(scope.cwd)
        repository = find_repository(scope.cwd)
        if not repository:
            return None
        for name, actual in zip(("GIT_WORK_TREE", "GIT_DIR"), repository):
            given = scope.variables.get(name)
            if given is not None and (UNKNOWN in given or scope.path(given) != actual):
                raise UnsureError
        top = repository[0]
        if top not in self._sandboxes:
            places = (find_project(place) for place in (scope.cwd, self._launch_folder) if place)
            project = next((p for p in places if p and p.top == top and p.has_diary()), None)
            sandbox = Sandbox(project, self._cleanup, self._doubts) if project else None
            self._sandboxes[top] = sandbox
        return self._sandboxes[top]


def _apply_global_options(argv: list[str], scope: Scope, aliases: dict[str, str]) -> list[str]:
    """Read the options before the subcommand. `-c` never reaches git, since it can run programs."""
    while argv and argv[0].startswith("-"):
        option, sign, value = argv[0].partition("=")
        argv = argv[1:]
        if option in ("-C", "-c", "--git-dir", "--work-tree") and not sign and argv:
            value, argv = argv[0], argv[1:]
        if option == "-C":
            scope.cwd = scope.path(value)
            if UNKNOWN not in scope.cwd and not os.path.isdir(scope.cwd):
                raise UnsureError
        elif option == "-c" and value.startswith("alias."):
            aliases.update([value[6:].partition("=")[::2]])
        elif option in ("--git-dir", "--work-tree"):
            scope.variables["GIT_DIR" if option == "--git-dir" else "GIT_WORK_TREE"] = value
        elif option in ("--version", "--help", "-h", "-v"):
            return []
        elif option != "-c" and option not in _HARMLESS:
            raise UnsureError
    tree = scope.variables.get("GIT_WORK_TREE")
    if tree and "GIT_DIR" in scope.variables and UNKNOWN not in scope.path(tree):
        for name in ("GIT_DIR", "GIT_WORK_TREE"):
            scope.variables[name] = scope.path(scope.variables[name])
        if not os.path.join(scope.cwd, "").startswith(os.path.join(scope.path(tree), "")):
            scope.cwd = scope.path(tree)
    return argv


def _message_file(options: Options, scope: Scope) -> str:
    path = scope.path(options.given.get("file", ""))
    data = files.read_bytes(path) if UNKNOWN not in path and os.path.isfile(path) else None
    return (data or b"").decode("utf-8", "replace")


def _split(alias: str) -> list[str]:
    import shlex

    try:
        return shlex.split(alias)
    except ValueError:
        raise UnsureError from None
