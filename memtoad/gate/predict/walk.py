"""Following a shell command step by step, to find the commits that it would make."""

from __future__ import annotations

import contextlib
import os
import time

from memtoad.gate.predict import programs
from memtoad.gate.predict.expand import UNKNOWN, Scope
from memtoad.gate.predict.rehearsal import Rehearsal
from memtoad.gate.predict.shell import Node, UnsureError, Word, parse
from memtoad.gate.rule import Miss
from memtoad.git import GitError

_SECONDS = 8

TYPE_CHECKING = False
if TYPE_CHECKING:
    Status = bool | None  # None: it may succeed or fail


class _ExitError(Exception):
    """The shell, or with `returning` the function, ends here."""

    def __init__(self, status: Status, returning: bool = False) -> None:
        self.status = status
        self.returning = returning


def misses(command: str, cwd: str, launch_folder: str = "") -> list[Miss]:
    """Return the commits of `command` that would certainly break the rule."""
    with contextlib.ExitStack() as cleanup:
        rehearsal = Rehearsal(cleanup, launch_folder)
        try:
            _Walker(rehearsal).subshell(parse(command), Scope(cwd))
        except (UnsureError, GitError, RecursionError, OSError):
            if "--amend" in command:  # the part that we could not follow may repair an earlier miss
                return []
        return rehearsal.misses()


class _Walker:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal = rehearsal
        self._functions: dict[str, Node] = {}
        self._written: set[str] = set()
        self._deadline = time.monotonic() + _SECONDS

    def subshell(self, node: Node, scope: Scope) -> Status:
        try:
            return self._run(node, scope.copy())
        except _ExitError as stop:
            return stop.status

    def _run(self, node: Node, scope: Scope) -> Status:
        if time.monotonic() > self._deadline:
            raise UnsureError
        for target in node.outputs:
            self._write(scope.path(scope.text(target)))
        if node.kind == "command":
            return self._command(node, scope)
        if node.kind == "list":
            return self._list(node, scope)
        if node.kind == "if":
            return self._if(node.children, scope)
        if node.kind == "function":
            self._functions[node.name] = node.children[0]
            return True
        if node.kind == "for":
            for value in self._arguments(node.words, scope):
                scope.variables[node.name] = value
                self._run(node.children[0], scope)
            return None
        if node.kind == "branches":
            for child in node.children:
                self._perhaps(child, scope)
            return None
        if node.kind == "not":
            status = self._run(node.children[0], scope)
            return None if status is None else not status
        if node.kind == "group":
            return self._run(node.children[0], scope)
        if any(child.stdin for child in node.children) and _names(node) & programs.SHELLS:
            raise UnsureError  # a script is piped into a shell
        return [self.subshell(child, scope) for child in node.children][-1]

    def _list(self, node: Node, scope: Scope) -> Status:
        status: Status = True
        chained = False
        for link, child in zip(node.links, node.children):
            if link == "&&" and status is None and _names(child) & {"exit", "return"}:
                self._perhaps(child, scope)
            elif link == "&&" and status is not False:
                result = self._run(child, scope)
                status = result if status or result is False else None
            elif link == "||" and status is None:
                self._perhaps(child, scope)
            elif link == "||" and not status:
                status = self._run(child, scope)
            elif link not in ("&&", "||"):
                if status is False and scope.stop_on_error and not chained:
                    raise _ExitError(False)
                status = self._run(child, scope)
            chained = link in ("&&", "||")
        return status

    def _if(self, clauses: list[Node], scope: Scope) -> Status:
        if len(clauses) < 2:
            return self._run(clauses[0], scope) if clauses else True
        status = self._run(clauses[0], scope)
        if status is None:
            self._perhaps(clauses[1], scope)
            self._perhaps(Node("if", clauses[2:]), scope)
            return None
        return self._run(clauses[1], scope) if status else self._if(clauses[2:], scope)

    def _perhaps(self, node: Node, scope: Scope) -> None:
        """Judge the commits of a branch that may not run. What it changes is unknown afterwards."""
        inner, steps = scope.copy(), self._rehearsal.steps
        with contextlib.suppress(_ExitError):
            self._run(node, inner)
        if self._rehearsal.steps != steps:
            raise UnsureError
        if inner.cwd != scope.cwd:
            scope.cwd = UNKNOWN
        changed = [
            name for name, value in inner.variables.items() if scope.variables.get(name) != value
        ]
        scope.variables.update(dict.fromkeys(changed, UNKNOWN))

    def _write(self, path: str) -> None:
        if path.startswith("/dev/"):
            return
        folder, name = os.path.split(path)
        if UNKNOWN in path or os.path.basename(folder) == "diary" or name == "exclude":
            raise UnsureError
        self._written.add(path)
        self._rehearsal.files_changed = True
        if name == ".gitignore":
            self._rehearsal.doubt(folder, only_new=True)

    def _arguments(self, words: list[Word], scope: Scope) -> list[str]:
        self._substitute(words, scope)
        return [field for word in words for field in scope.fields(word)]

    def _substitute(self, words: list[Word], scope: Scope) -> None:
        for part in (part for word in words for part in word):
            if part.script:
                self.subshell(part.script, scope)

    def _command(self, node: Node, scope: Scope) -> Status:
        words, assigned = node.words, {}
        while words and not words[0][0].quoted and programs.is_assignment(words[0][0].text):
            self._substitute(words[:1], scope)
            name, _, value = scope.text(words[0]).partition("=")
            assigned[name.rstrip("+")] = UNKNOWN if name.endswith("+") else value
            words = words[1:]
        argv = programs.unwrap(self._arguments(words, scope), assigned)
        if not argv:
            scope.variables.update(assigned)
            return True
        name = programs.program(argv)
        if name in self._functions:
            return self._call(self._functions[name], argv[1:], scope)
        if name == "git" or name in programs.SHELLS:
            scope = scope.copy()
            scope.variables.update(assigned)
        if name == "git":
            return self._git(argv[1:], node, scope)
        if name in programs.SHELLS and (script := _inline_script(argv, node, scope)):
            return self.subshell(parse(script), scope)
        if name == "eval":
            return self._run(parse(" ".join(argv[1:])), scope)
        if name in _BUILTINS:
            return self._builtin(argv, scope)
        return self._program(argv, node, scope)

    def _call(self, body: Node, arguments: list[str], scope: Scope) -> Status:
        outer, scope.arguments = scope.arguments, arguments
        try:
            return self._run(body, scope)
        except _ExitError as stop:
            if not stop.returning:
                raise
            return stop.status
        finally:
            scope.arguments = outer

    def _git(self, argv: list[str], node: Node, scope: Scope) -> Status:
        for target in node.outputs:  # `git show HEAD:x > x` takes a change back
            self._rehearsal.doubt(scope.path(scope.text(target)))
        result = self._rehearsal.git(argv, scope, node.source + node.stdin)
        return self.subshell(parse(result), scope) if isinstance(result, str) else result

    def _builtin(self, argv: list[str], scope: Scope) -> Status:
        name, operands = argv[0], [a for a in argv[1:] if a == "-" or not a.startswith("-")]
        if name in ("exit", "return"):
            raise _ExitError(operands in ([], ["0"]), returning=name == "return")
        if name in ("test", "["):
            status = programs.test(argv, scope)
            return None if self._rehearsal.files_changed else status
        if name in ("cd", "pushd", "popd"):
            _change_folder(name, operands, scope)
        elif name == "set":
            scope.stop_on_error |= any(a[:1] == "-" and "e" in a for a in argv[1:])
        else:
            scope.variables.update(a.partition("=")[::2] for a in operands if "=" in a)
        return name != "false"

    def _program(self, argv: list[str], node: Node, scope: Scope) -> Status:
        name = programs.program(argv)
        if name in programs.READERS or (name == "sed" and "-n" in argv and "-i" not in argv):
            return True if name in ("echo", "printf") else None
        if programs.may_write_diary(argv, node.source + node.stdin, scope, self._written):
            raise UnsureError
        self._rehearsal.files_changed = True
        if name in programs.REMOVERS:
            for operand in (a for a in argv[1:] if not a.startswith("-")):
                self._rehearsal.doubt(scope.path(operand))
        elif {"-delete", "rm", "clean"} & set(argv) or ".gitignore" in node.source:
            self._rehearsal.doubt(scope.cwd, only_new=name != "xargs")
        return None


_BUILTINS = set("cd pushd popd exit return true false : test [ set export local declare".split())


def _change_folder(name: str, operands: list[str], scope: Scope) -> None:
    if name == "popd":
        target = scope.folders.pop() if scope.folders else UNKNOWN
    elif operands == ["-"]:
        target = scope.variables.get("OLDPWD", UNKNOWN)
    else:
        target = scope.path(operands[0] if operands else scope.variables["HOME"])
    if name == "pushd":
        scope.folders.append(scope.cwd)
    scope.variables["OLDPWD"] = scope.cwd
    scope.cwd = target if UNKNOWN not in target and os.path.isdir(target) else UNKNOWN


def _inline_script(argv: list[str], node: Node, scope: Scope) -> str:
    """Return the script of `bash -c` or of a here-document, and set its arguments."""
    for index, option in enumerate(argv[1:-1], 1):
        if option[:1] == "-" and option[1:].isalpha() and "c" in option:
            scope.arguments = argv[index + 3 :]
            return argv[index + 1]
    return node.stdin if all(option[:1] == "-" for option in argv[1:]) else ""


def _names(node: Node) -> set[str]:
    """Return the names of the commands in a tree."""
    own = {node.words[0][0].text} if node.kind == "command" and node.words else set()
    return own.union(*map(_names, node.children))
