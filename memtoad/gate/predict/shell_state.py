"""Expanding shell words, as far as that is possible without running anything."""

from __future__ import annotations

import glob
import os

from memtoad.project import find_repository
from memtoad.shell.tree import Part, Word
from memtoad.text.globs import expand_braces

UNKNOWN = "\0"  # no real argument can hold this character


class ShellState:
    """What a shell knows at one point of a script. An unknown value holds `UNKNOWN`."""

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.variables = {"HOME": os.path.expanduser("~")}
        self.arguments: list[str] = []
        self.folders: list[str] = []
        self.stop_on_error = False

    def copy(self) -> ShellState:
        """Return the state that a subshell starts with."""
        other = ShellState(self.cwd)
        other.variables = dict(self.variables)
        other.arguments = self.arguments
        other.folders = list(self.folders)
        other.stop_on_error = self.stop_on_error
        return other

    def path(self, name: str) -> str:
        """Return an absolute path."""
        return os.path.normpath(os.path.join(self.cwd, name)) if UNKNOWN not in name else UNKNOWN

    def text(self, word: Word) -> str:
        """Expand a word that is not split, such as an assignment."""
        text = "".join(map(self._value, word))
        tilde = not word[0].quoted and word[0].text.partition("/")[0] == "~"
        return self.variables["HOME"] + text[1:] if tilde else text

    def fields(self, word: Word) -> list[str]:
        """Expand a word into the arguments that it becomes."""
        if len(word) == 1 and word[0].kind == "variable" and word[0].text == "@":
            return self.arguments
        text = self.text(word)
        if UNKNOWN in text:
            return [text]
        bare = "".join(self._value(part) for part in word if not part.quoted)
        forms = [text]
        if all(not part.quoted for part in word) and any(part.kind != "text" for part in word):
            forms = text.split()
        elif "{" in bare:
            forms = expand_braces(text)
        if not set("*?[") & set(bare):
            return forms
        return [match for form in forms for match in self._glob(form) or [form]]

    def _glob(self, pattern: str) -> list[str]:
        base = "" if os.path.isabs(pattern) else os.path.join(self.cwd, "")
        if UNKNOWN in base:
            return [UNKNOWN]
        return sorted(path[len(base) :] for path in glob.glob(glob.escape(base) + pattern))

    def _value(self, part: Part) -> str:
        if part.kind == "text":
            return part.text
        name = " ".join(part.text.split()) if len(part.text) < 100 else ""
        if (part.kind, name) in (("variable", "PWD"), ("command", "pwd")):
            return self.cwd
        if part.kind == "command" and name == "git rev-parse --show-toplevel":
            repository = None if UNKNOWN in self.cwd else find_repository(self.cwd)
            return repository[0] if repository else UNKNOWN
        if part.kind != "variable":
            return UNKNOWN
        if name in ("@", "*"):
            return " ".join(self.arguments)
        if name.isdecimal() and name != "0":
            return "".join(self.arguments[int(name) - 1 : int(name)])
        return self.variables.get(name, UNKNOWN)
