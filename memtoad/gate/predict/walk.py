"""Following a shell command step by step, for as long as each step is certain."""

from __future__ import annotations

import os
import re
import time

from memtoad.gate import rule
from memtoad.gate.predict.git_calls import GitCalls
from memtoad.gate.predict.shell_state import (
    UNKNOWN,
    ShellState,
    Status,
    UnsureError,
    Writes,
    certain,
    known_input,
)
from memtoad.shell import tree
from memtoad.shell.parser import parse

_SECONDS = 6  # the answer has to come before the host gives up on the hook
_ASSIGNMENT = re.compile(r"\w+=")
_PLAIN_OPERAND = r"-[afprRv]+|[^-].*"  # another option could name a path
_STRICT_MODE = r"set( -[eux]+| -[eux]*o pipefail)+"
_FILE_TESTS = {"-e": os.path.exists, "-f": os.path.isfile, "-d": os.path.isdir}

# The programs whose effect on a later commit is known. Any other could do anything.
_SHELLS = {"sh", "bash", "zsh", "dash"}
# These change no file. Only the first kind can be relied on to succeed.
_PRINTERS = set("echo printf true : pwd date sleep head tail wc".split())
_READERS = set("cat ls grep rg diff cmp stat which cut tr jq basename dirname".split())
# These change nothing but the paths that they are given.
_WRITERS = set("rm mv cp mkdir touch chmod tee".split())

_WRAPPERS = r"(?:env|command|time|nohup|nice|npx|timeout \d+\w?|(?:uv|poetry) run) "
_RUNNERS = r"python[\d.]*|py|make|just|npm|pnpm|yarn|bun|cargo|go|ruff|mvn|gradlew?|(ba)?sh"
_CHECKS = (
    r"(run[-_])?(py|unit|vi)?tests?(\.sh|\.py)?|jest|rspec|tox|(es|py)?lint|flake8|(type)?check"
    r"|mypy|pyright|tsc|vet|clippy|py_compile"
)
_ENGINE = r"(^|/)memtoad(-diary|/|/__main__\.py)?$"


class Walker:
    """Plays the shell's part, and hands each call of git to `GitCalls`."""

    def __init__(self, git_calls: GitCalls, writes: Writes) -> None:
        self._git_calls = git_calls
        self._writes = writes
        self._deadline = time.monotonic() + _SECONDS

    def run(self, node: tree.Node, shell: ShellState) -> Status:
        """Play a node, or raise `UnsureError`."""
        if time.monotonic() > self._deadline:
            raise UnsureError
        if isinstance(node, (tree.Command, tree.Redirected)):
            for target in node.redirections.outputs:
                path = shell.path(shell.text(target))
                self._writes.add(path)
                shell.copy().enter(os.path.dirname(path))  # without the folder, nothing runs
            if node.redirections.reads_file:
                raise UnsureError
            if node.redirections.stdin_expands and re.search(r"\$\(|`", node.redirections.stdin):
                raise UnsureError
        if isinstance(node, tree.Command):
            return self._command(node, shell)
        if isinstance(node, tree.Script):
            return self._script(node, shell)
        if isinstance(node, tree.Redirected):
            return self.run(node.body, shell)
        if isinstance(node, tree.Subshell):
            return self.run(node.body, shell.copy())
        if isinstance(node, tree.Not):
            return not certain(self.run(node.body, shell))
        if isinstance(node, tree.If):
            holds = certain(self.run(node.condition, shell))
            return self.run(node.then if holds else node.otherwise, shell)
        if isinstance(node, tree.Pipeline):
            statuses = [self.run(stage, shell.copy()) for stage in node.stages]
            return True if all(statuses) else None  # `pipefail` decides, and may be inherited
        raise UnsureError

    def _script(self, script: tree.Script, shell: ShellState) -> Status:
        if any(step.link == "&" for step in script.steps):
            raise UnsureError  # the steps race
        status: Status = True
        for link, node in script.steps:
            if link == ";" and shell.stop_on_error and not status:
                raise UnsureError
            if link == ";" or certain(status) == (link == "&&"):
                status = self.run(node, shell)
        return status

    def _command(self, node: tree.Command, shell: ShellState) -> Status:
        substituted = []
        for word in node.words:
            substituted += [self.run(part.script, shell.copy()) for part in word if part.script]
        argv: list[str] = []
        for word in node.words:
            if not word[0].quoted and _ASSIGNMENT.match(word[0].text):
                argv.append(shell.text(word))
            else:
                argv += shell.fields(word)
        if all(map(_ASSIGNMENT.match, argv)):
            for assignment in argv:
                shell.assign(assignment)
            return True if all(substituted) else None
        while argv and (_ASSIGNMENT.match(argv[0]) or _wrapper_length(argv)):
            if "cd" in argv:
                raise UnsureError  # whether it lasts depends on what stands before it
            if "=" in argv[0]:
                shell = shell.copy()  # the variable is for this program alone
                shell.assign(argv[0])
            argv = argv[_wrapper_length(argv) or 1 :]
        if not argv or UNKNOWN in argv[0]:
            raise UnsureError
        if _name_of(argv) == "git":
            return self._git_calls.play(argv[1:], shell.copy(), known_input(node))
        if argv[0] in ("cd", "export", "set", "test", "[", "false"):
            return self._builtin(argv, shell)
        return self._program(argv, shell)

    def _builtin(self, argv: list[str], shell: ShellState) -> Status:
        name, *operands = argv
        if name == "cd" and len(operands) == 1:
            shell.enter(operands[0])
        elif name == "export":
            for assignment in operands:
                shell.assign(assignment)
        elif re.fullmatch(_STRICT_MODE, " ".join(argv)):
            shell.stop_on_error = True
        elif name in ("test", "["):
            terms = operands[:-1] if name == "[" else operands
            if len(terms) != 2 or terms[0] not in _FILE_TESTS or self._writes.any():
                return None
            return bool(terms[1]) and _FILE_TESTS[terms[0]](shell.path(terms[1]))
        elif name != "false":
            raise UnsureError
        return name != "false"

    def _program(self, argv: list[str], shell: ShellState) -> Status:
        name = _name_of(argv)
        if name in _SHELLS and len(argv) == 3 and argv[1] in ("-c", "-ec", "-lc"):
            return self._inner_shell(argv[2], shell, stop_on_error=argv[1] == "-ec")
        if name in _WRITERS:
            for operand in argv[1:]:
                if not re.fullmatch(_PLAIN_OPERAND, operand):
                    raise UnsureError
                self._writes.add(shell.path(operand))
            forgiving = argv[:2] in (["rm", "-f"], ["rm", "-rf"], ["mkdir", "-p"])
            return True if forgiving or name == "tee" else None
        if name in _READERS:
            return None
        if _writes_diary(argv):
            self._writes.diary = True
            return True
        if (name in _PRINTERS and "-v" not in argv) or _is_check(argv):
            return True  # `printf -v` would set a variable
        raise UnsureError

    def _inner_shell(self, script: str, shell: ShellState, stop_on_error: bool) -> Status:
        if UNKNOWN in script:
            raise UnsureError
        # We do not track what is exported, so only the waiver goes along.
        variables = {rule.SKIP_VARIABLE: shell.variables.get(rule.SKIP_VARIABLE, "")}
        inner = ShellState(shell.cwd, variables, shell.allowance, stop_on_error)
        return self.run(parse(script), inner)


def _name_of(argv: list[str]) -> str:
    """Return the name of the program that `argv` starts."""
    return os.path.basename(argv[0]).removesuffix(".exe")


def _wrapper_length(argv: list[str]) -> int:
    """Return how many words at the start only run the rest, as `timeout 60` does."""
    found = re.match(_WRAPPERS, " ".join(argv[:3]))
    return len(found[0].split()) if found else 0


def _is_check(argv: list[str]) -> bool:
    """Say whether a command runs tests or a linter, which are taken to pass and change nothing."""
    if any(word.startswith(("--fix", "--write")) for word in argv):
        return False
    if re.fullmatch(_RUNNERS, _name_of(argv)):
        argv = [word for word in argv[1:] if word not in ("-m", "run")]
    return bool(argv and re.fullmatch(_CHECKS, _name_of(argv)))


def _writes_diary(argv: list[str]) -> bool:
    """Say whether a command is Memtoad's own `note` or `save`."""
    return any(re.search(_ENGINE, word) for word in argv[:2]) and ("note" in argv or "save" in argv)
