"""Following a shell command step by step, to find the commits that it would make."""

from __future__ import annotations

import contextlib
import os
import time
from typing import Optional

from memtoad.gate.predict import programs
from memtoad.gate.predict.git_calls import GitCalls
from memtoad.gate.predict.shell_state import UNKNOWN, ShellState
from memtoad.gate.predict.unsure import UnsureError
from memtoad.shell import tree
from memtoad.shell.parser import parse
from memtoad.shell.tree import Command, Node, Word

Status = Optional[bool]  # None: it may succeed or fail

_BUILTINS = set("cd pushd popd exit return true false : test [ set export local declare".split())


class _ExitError(Exception):
    """The shell, or with `returning` the function, ends here."""

    def __init__(self, status: Status, returning: bool = False) -> None:
        self.status = status
        self.returning = returning


class Walker:
    """Plays the shell's part, and hands each call of git to `GitCalls`."""

    def __init__(self, git_calls: GitCalls, deadline: float) -> None:
        self._git_calls = git_calls
        self._deadline = deadline
        self._functions: dict[str, Node] = {}
        self._written: set[str] = set()

    def subshell(self, node: Node, shell: ShellState) -> Status:
        try:
            return self._run(node, shell.copy())
        except _ExitError as stop:
            return stop.status

    def _run(self, node: Node, shell: ShellState) -> Status:
        if time.monotonic() > self._deadline:
            raise UnsureError
        if isinstance(node, (Command, tree.Redirected)):
            for target in node.redirections.outputs:
                self._write(shell.path(shell.text(target)))
        if isinstance(node, Command):
            return self._command(node, shell)
        if isinstance(node, tree.Redirected):
            return self._run(node.body, shell)
        if isinstance(node, tree.Script):
            return self._script(node, shell)
        if isinstance(node, tree.If):
            return self._if(node, shell)
        if isinstance(node, tree.Function):
            self._functions[node.name] = node.body
            return True
        if isinstance(node, tree.For):
            for value in self._arguments(node.words, shell):
                shell.variables[node.variable] = value
                self._run(node.body, shell)
            return None
        if isinstance(node, tree.Undecided):
            for body in node.bodies:
                self._perhaps(body, shell)
            return None
        if isinstance(node, tree.Not):
            status = self._run(node.body, shell)
            return None if status is None else not status
        if isinstance(node, tree.Subshell):
            return self.subshell(node.body, shell)
        return self._pipeline(node, shell)

    def _pipeline(self, node: tree.Pipeline, shell: ShellState) -> Status:
        if any(map(_has_stdin, node.stages)) and _names(node) & programs.SHELLS:
            raise UnsureError  # a script is piped into a shell
        statuses = [self.subshell(stage, shell) for stage in node.stages]
        return statuses[-1]

    def _script(self, node: tree.Script, shell: ShellState) -> Status:
        status: Status = True
        chained = False  # `set -e` passes over a failure within `&&` and `||`
        for link, child in node.steps:
            if link == "&&" and status is None and _names(child) & {"exit", "return"}:
                self._perhaps(child, shell)
            elif link == "&&" and status is not False:
                result = self._run(child, shell)
                status = result if status or result is False else None
            elif link == "||" and status is None:
                self._perhaps(child, shell)
            elif link == "||" and not status:
                status = self._run(child, shell)
            elif link == ";":
                if status is False and shell.stop_on_error and not chained:
                    raise _ExitError(False)
                status = self._run(child, shell)
            chained = link != ";"
        return status

    def _if(self, node: tree.If, shell: ShellState) -> Status:
        status = self._run(node.condition, shell)
        if status is None:
            self._perhaps(node.then, shell)
            self._perhaps(node.otherwise, shell)
            return None
        return self._run(node.then if status else node.otherwise, shell)

    def _perhaps(self, node: Node, shell: ShellState) -> None:
        """Judge the commits of a branch that may not run. What it changes is unknown afterwards."""
        inner = shell.copy()
        steps = self._git_calls.steps
        with contextlib.suppress(_ExitError):
            self._run(node, inner)
        if self._git_calls.steps != steps:
            raise UnsureError
        if inner.cwd != shell.cwd:
            shell.cwd = UNKNOWN
        changed = [
            name for name, value in inner.variables.items() if shell.variables.get(name) != value
        ]
        shell.variables.update(dict.fromkeys(changed, UNKNOWN))

    def _write(self, path: str) -> None:
        if path.startswith("/dev/"):
            return
        folder, name = os.path.split(path)
        if UNKNOWN in path or os.path.basename(folder) == "diary" or name == "exclude":
            raise UnsureError
        self._written.add(path)
        self._git_calls.files_changed = True
        if name == ".gitignore":
            self._git_calls.doubt(folder, only_new=True)

    def _arguments(self, words: list[Word], shell: ShellState) -> list[str]:
        self._substitute(words, shell)
        return [field for word in words for field in shell.fields(word)]

    def _substitute(self, words: list[Word], shell: ShellState) -> None:
        for word in words:
            for part in word:
                if part.script is not None:
                    self.subshell(part.script, shell)

    def _command(self, node: Command, shell: ShellState) -> Status:
        words = node.words
        assigned = {}
        while words and not words[0][0].quoted and programs.is_assignment(words[0][0].text):
            self._substitute(words[:1], shell)
            name, _, value = shell.text(words[0]).partition("=")
            assigned[name.rstrip("+")] = UNKNOWN if name.endswith("+") else value
            words = words[1:]
        argv = programs.unwrap(self._arguments(words, shell), assigned)
        if not argv:
            shell.variables.update(assigned)
            return True
        name = programs.program(argv)
        if name in self._functions:
            return self._call(self._functions[name], argv[1:], shell)
        if name == "git" or name in programs.SHELLS:
            shell = shell.copy()
            shell.variables.update(assigned)
        if name == "git":
            return self._git(argv[1:], node, shell)
        if name in programs.SHELLS and (script := _inline_script(argv, node, shell)):
            return self.subshell(parse(script), shell)
        if name == "eval":
            return self._run(parse(" ".join(argv[1:])), shell)
        if name in _BUILTINS:
            return self._builtin(argv, shell)
        return self._program(argv, node, shell)

    def _call(self, body: Node, arguments: list[str], shell: ShellState) -> Status:
        outer = shell.arguments
        shell.arguments = arguments
        try:
            return self._run(body, shell)
        except _ExitError as stop:
            if not stop.returning:
                raise
            return stop.status
        finally:
            shell.arguments = outer

    def _git(self, argv: list[str], node: Command, shell: ShellState) -> Status:
        for target in node.redirections.outputs:  # `git show HEAD:x > x` takes a change back
            self._git_calls.doubt(shell.path(shell.text(target)))
        result = self._git_calls.git(argv, shell, node.source + node.redirections.stdin)
        return self.subshell(parse(result), shell) if isinstance(result, str) else result

    def _builtin(self, argv: list[str], shell: ShellState) -> Status:
        name = argv[0]
        operands = [a for a in argv[1:] if a == "-" or not a.startswith("-")]
        if name in ("exit", "return"):
            raise _ExitError(operands in ([], ["0"]), returning=name == "return")
        if name in ("test", "["):
            status = programs.test(argv, shell)
            return None if self._git_calls.files_changed else status
        if name in ("cd", "pushd", "popd"):
            _change_folder(name, operands, shell)
        elif name == "set":
            shell.stop_on_error |= any(a[:1] == "-" and "e" in a for a in argv[1:])
        else:
            shell.variables.update(a.partition("=")[::2] for a in operands if "=" in a)
        return name != "false"

    def _program(self, argv: list[str], node: Command, shell: ShellState) -> Status:
        name = programs.program(argv)
        if name in programs.READERS or (name == "sed" and "-n" in argv and "-i" not in argv):
            return True if name in ("echo", "printf") else None
        if programs.may_write_diary(
            argv, node.source + node.redirections.stdin, shell, self._written
        ):
            raise UnsureError
        self._git_calls.files_changed = True
        if name in programs.REMOVERS:
            for operand in (a for a in argv[1:] if not a.startswith("-")):
                self._git_calls.doubt(shell.path(operand))
        elif {"-delete", "rm", "clean"} & set(argv) or ".gitignore" in node.source:
            self._git_calls.doubt(shell.cwd, only_new=name != "xargs")
        return None


def _change_folder(name: str, operands: list[str], shell: ShellState) -> None:
    if name == "popd":
        target = shell.folders.pop() if shell.folders else UNKNOWN
    elif operands == ["-"]:
        target = shell.variables.get("OLDPWD", UNKNOWN)
    else:
        target = shell.path(operands[0] if operands else shell.variables["HOME"])
    if name == "pushd":
        shell.folders.append(shell.cwd)
    shell.variables["OLDPWD"] = shell.cwd
    shell.cwd = target if UNKNOWN not in target and os.path.isdir(target) else UNKNOWN


def _inline_script(argv: list[str], node: Command, shell: ShellState) -> str:
    """Return the script of `bash -c` or of a here-document, and set its arguments."""
    for index, option in enumerate(argv[1:-1], 1):
        if option[:1] == "-" and option[1:].isalpha() and "c" in option:
            shell.arguments = argv[index + 3 :]
            return argv[index + 1]
    return node.redirections.stdin if all(option[:1] == "-" for option in argv[1:]) else ""


def _names(node: Node) -> set[str]:
    """Return the names of the commands in a tree."""
    if isinstance(node, Command) and node.words:
        return {node.words[0][0].text}
    names: set[str] = set()
    for child in tree.children(node):
        names |= _names(child)
    return names


def _has_stdin(node: Node) -> bool:
    return isinstance(node, (Command, tree.Redirected)) and bool(node.redirections.stdin)
