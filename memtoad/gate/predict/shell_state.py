"""What is known at one point of a script: the folder, the variables and the files written."""

from __future__ import annotations

import glob
import os
import re
from typing import Optional

from memtoad.project import find_repository
from memtoad.shell import tree
from memtoad.text import path_forms

Status = Optional[bool]  # whether a step succeeds, or None when it may go either way

UNKNOWN = "\0"  # stands for text that only a real shell could know; no argument can hold it
_CHARACTERS = 1_000_000
# These change what a word, a program's name or a call of git means.
_STEERING = r"IFS|(CD)?PATH|HOME|PWD|GIT_(?!AUTHOR_|COMMITTER_|EDITOR|PAGER).*"


class UnsureError(Exception):
    """What the command would do cannot be known without running it."""


def certain(status: Status) -> bool:
    """Return a status that the next step depends on."""
    if status is None:
        raise UnsureError
    return status


class Writes:
    """What earlier steps would have written or removed, and the disk does not show yet."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self.diary = False

    def add(self, path: str) -> None:
        """Note a file or a folder."""
        names = path.split(os.sep)
        if names[-1].startswith(".git") or ".git" in names or "memtoad" in names[-2:]:
            raise UnsureError  # it may change what git stages, or the gate's own settings
        if path not in ("/dev/null", "/dev/stdout", "/dev/stderr"):
            self.paths += [path, os.path.realpath(path)]

    def cover(self, path: str) -> bool:
        """Say whether a path is, or lies in, one that was written."""
        return os.path.join(path, "").startswith(tuple(os.path.join(p, "") for p in self.paths))

    def any(self) -> bool:
        """Say whether the disk may be out of date at all."""
        return self.diary or bool(self.paths)


class Allowance:
    """How much text a whole command may expand to. A variable can double at every step."""

    def __init__(self) -> None:
        self._characters = _CHARACTERS

    def spend(self, text: str) -> str:
        """Return `text`, or give up."""
        self._characters -= len(text)
        if self._characters < 0:
            raise UnsureError
        return text


class ShellState:
    """One shell. A subshell gets a copy."""

    def __init__(
        self, cwd: str, variables: dict[str, str], allowance: Allowance, stop_on_error: bool = False
    ) -> None:
        self.cwd = cwd
        self.variables = variables
        self.allowance = allowance
        self.stop_on_error = stop_on_error

    def copy(self) -> ShellState:
        """Return the state that a subshell starts with."""
        return ShellState(self.cwd, dict(self.variables), self.allowance, self.stop_on_error)

    def assign(self, assignment: str) -> None:
        """Take in `NAME=value`."""
        name, sign, value = assignment.partition("=")
        if not sign or not name.isidentifier() or re.fullmatch(_STEERING, name):
            raise UnsureError
        self.variables[name] = value

    def path(self, name: str) -> str:
        """Return an absolute path."""
        if UNKNOWN in name:
            raise UnsureError
        return os.path.normpath(os.path.join(self.cwd, path_forms.native(name)))

    def enter(self, name: str) -> None:
        """Change the folder."""
        self.cwd = self.path(name)
        if not os.path.isdir(self.cwd):
            raise UnsureError

    def text(self, word: tree.Word) -> str:
        """Expand a word that is not split, such as an assignment."""
        text = "".join(self.allowance.spend(self._value(part)) for part in word)
        if text.startswith("~") and not word[0].quoted and UNKNOWN not in text:
            return os.path.expanduser(text)
        return text

    def fields(self, word: tree.Word) -> list[str]:
        """Expand a word into the arguments that it becomes."""
        text = self.text(word)
        bare = "".join(self._value(part) for part in word if not part.quoted)
        if UNKNOWN in text:
            return [text]
        if "{" in bare or (len(bare.split()) > 1 and any(part.quoted for part in word)):
            return [UNKNOWN]
        if re.search(r"[*?[]", bare) and text != "[":
            return self._glob(text)
        return text.split() if bare == text and not word[0].quoted else [text]

    def _glob(self, pattern: str) -> list[str]:
        base = "" if os.path.isabs(pattern) else os.path.join(self.cwd, "")
        matches = sorted(map(self.allowance.spend, glob.iglob(glob.escape(base) + pattern)))
        return [path.removeprefix(base) for path in matches] or [UNKNOWN]

    def _value(self, part: tree.Part) -> str:
        if part.kind == "text":
            return part.text
        if (part.kind, part.text) in (("variable", "PWD"), ("command", "pwd")):
            return self.cwd
        if part.kind == "opaque":
            raise UnsureError  # it may hold a command, an assignment or an exit
        if part.kind == "variable" and self.stop_on_error and part.text not in self.variables:
            raise UnsureError  # `set -u` may end the shell
        if part.kind == "variable":
            return self.variables.get(part.text, UNKNOWN)
        if part.text == "git rev-parse --show-toplevel":
            repository = find_repository(self.cwd)
            return repository[0] if repository else UNKNOWN
        if part.script and len(part.script.steps) == 1:
            node = part.script.steps[0].node
            if isinstance(node, tree.Command) and list(map(tree.literal, node.words)) == ["cat"]:
                return known_input(node).rstrip("\n")
        return UNKNOWN


def known_input(command: tree.Command) -> str:
    """Return a command's here-document, or `UNKNOWN` when it has none that is plain text."""
    text = command.redirections.stdin
    if not text or (command.redirections.stdin_expands and re.search(r"[$`]", text)):
        return UNKNOWN
    return text
