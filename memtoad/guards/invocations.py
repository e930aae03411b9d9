"""The simple commands that a shell command would run, as opposed to those that it mentions."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from memtoad.shell import tree
from memtoad.shell.parser import parse
from memtoad.shell.scanner import ParseError

# Programs that run the rest of their words, each with those of its options that take a value.
_WRAPPERS = {
    "command": "",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "git": "-C -c --git-dir --work-tree",
    "nice": "-n --adjustment",
    "nohup": "",
    "npx": "-p --package",
    "pipenv run": "",
    "poetry run": "",
    "python": "-W -X",
    "python3": "-W -X",
    "stdbuf": "-i -o -e",
    "sudo": "-u --user -g --group -D --chdir -p --prompt -C -h",
    "time": "-f --format -o --output",
    "timeout": "-s --signal -k --kill-after",
    "uv run": "-p --python -w --with --with-editable --with-requirements --extra --group "
    "--only-group --no-group --package --project --directory --env-file --index",
    "uvx": "-p --python -w --with --from",
    "xargs": "-a -d -E -I -L -n -P -s",
}
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_SHELL_VALUED = ("-o", "+o", "-O", "--rcfile")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_DEPTH_LIMIT = 12  # of wrappers and shells within each other, each of which copies the words


class Invocation(NamedTuple):
    """A program and its arguments, without their quotes."""

    words: list[str]
    own: int  # how many of the words are its own, and not those of a command that it runs

    @property
    def program(self) -> str:
        """The program's name, without its folder."""
        return _program(self.words[0])


def invocations(command: str) -> list[Invocation]:
    """Return each of them, on any branch. Text that is not shell has none."""
    walker = _Walker()
    with contextlib.suppress(RecursionError):
        walker.script(command, depth=0)
    return walker.found


class _Walker:
    def __init__(self) -> None:
        self.found: list[Invocation] = []
        self._uncalled: dict[str, tree.Node] = {}  # functions, by name

    def script(self, text: str, depth: int) -> None:
        with contextlib.suppress(ParseError):
            self._node(parse(text), depth)

    def _node(self, node: tree.Node, depth: int) -> None:
        if isinstance(node, tree.Function):
            self._uncalled[node.name] = node.body
            return
        for word in _words_of(node):
            for part in word:
                if part.script:
                    self._node(part.script, depth)
        if isinstance(node, tree.Command):
            self._run([_text(word) for word in node.words], node.redirections.stdin, depth)
        for child in tree.children(node):
            self._node(child, depth)

    def _run(self, words: list[str], stdin: str, depth: int) -> None:
        assignments = 0
        while assignments < len(words) and _ASSIGNMENT.match(words[assignments]):
            assignments += 1
        if assignments == len(words) or depth > _DEPTH_LIMIT:
            return
        path, *arguments = words[assignments:]
        program = _program(path)
        wrapped = _wrapped(program, arguments)
        own = 1 + len(arguments) - len(wrapped)
        if program == "eval" or program in _SHELLS:
            own = 1
        for name in dict.fromkeys([path, program]):
            self.found.append(Invocation([name, *arguments], own))

        if path in self._uncalled:
            self._node(self._uncalled.pop(path), depth)
        elif program == "eval":
            self.script(" ".join(arguments), depth + 1)
        elif program in _SHELLS:
            self._shell(arguments, stdin, depth + 1)
        else:
            self._run(wrapped, stdin, depth + 1)

    def _shell(self, arguments: list[str], stdin: str, depth: int) -> None:
        letters = ""
        position = 0
        while position < len(arguments) and arguments[position].startswith(("-", "+")):
            option = arguments[position]
            if not option.startswith("--"):
                letters += option
            takes_value = option in _SHELL_VALUED or re.fullmatch(r"-[a-z]+o", option)
            position += 2 if takes_value else 1
        operands = arguments[position:]
        if "n" in letters:  # it only checks the syntax
            return
        if "c" in letters and operands:
            self.script(operands[0], depth)
        elif "s" in letters or not operands:
            self.script(stdin, depth)
        else:
            self._run(operands, stdin, depth)


def _program(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".exe")


def _words_of(node: tree.Node) -> list[tree.Word]:
    words = []
    if isinstance(node, tree.Command):
        words += node.words
    if isinstance(node, (tree.Command, tree.Redirected)):
        words += node.redirections.outputs
    return words


def _text(word: tree.Word) -> str:
    """Keep a dollar for what only the shell knows, so that `$make` does not read as `make`."""
    pieces = []
    for part in word:
        if part.kind == "text":
            pieces.append(part.text)
        elif part.kind == "variable":
            pieces.append(f"${part.text}")
        else:
            pieces.append("$_")
    return "".join(pieces)


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    """Return the words of the command that a wrapper runs. Any other program has none."""
    if arguments and f"{program} {arguments[0]}" in _WRAPPERS:
        return _after_options(arguments[1:], _WRAPPERS[f"{program} {arguments[0]}"])
    if program not in _WRAPPERS:
        return []
    rest = _after_options(arguments, _WRAPPERS[program])
    if program == "command" and arguments[:1] in (["-v"], ["-V"]):  # it only looks the name up
        return []
    if program.startswith("python") and "-c" in arguments:  # what follows is no shell
        return []
    if program == "timeout":
        return rest[1:]  # the duration comes first
    if program == "git":  # `git -C app push` is a `git push`
        return ["git", *rest] if rest != arguments else []
    return rest


def _after_options(arguments: list[str], valued: str) -> list[str]:
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 2 if arguments[position] in valued.split() else 1
    return arguments[position:]
