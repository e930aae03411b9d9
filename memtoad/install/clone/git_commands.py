"""How git calls Memtoad, as a merge driver or from a hook."""

from __future__ import annotations

import os
import shlex
import zlib
from typing import NamedTuple

from memtoad import interpreter
from memtoad.project import ENGINE, Project


class Start(NamedTuple):
    """Shell words that run Memtoad, once `test` has succeeded in the same shell."""

    test: str
    words: str

    def call(self, arguments: str, otherwise: str) -> str:
        """A branch or a machine without Memtoad must still merge and commit."""
        return f"if {self.test}; then {self.words} {arguments}; else {otherwise}; fi"


_ANSWERS = "--version >/dev/null 2>&1"
_INSTALLED = Start(f"memtoad {_ANSWERS}", "memtoad")


def config_name(project: Project) -> str:
    """Return the project's name in git's config, which all projects of a repository share."""
    if not project.prefix:
        return "memtoad"
    return f"memtoad-{zlib.crc32(os.fsencode(project.prefix)):08x}"


def program(project: Project) -> str:
    """Return how this machine starts Memtoad from the top of the work tree, where git runs it."""
    if project.config.delivery == "project":
        return f"{interpreter.command()} {_engine_folder(project)}"
    return _INSTALLED.words


def start(project: Project) -> Start:
    """Return how any teammate's machine starts Memtoad from there."""
    if project.config.delivery == "project":
        return _engine(project)
    return _INSTALLED


def call_any_memtoad(project: Project, arguments: str) -> str:
    """Return a shell command that runs the project's engine, or else the installed command."""
    return _engine(project).call(arguments, otherwise=_INSTALLED.call(arguments, otherwise=":"))


def _engine(project: Project) -> Start:
    words = f"$memtoad_python {_engine_folder(project)}"
    # Double quotes stay readable when the script is itself put in single ones.
    names = " ".join(f'"{name}"' for name in interpreter.NAMES)
    return Start(f"for memtoad_python in {names}; do {words} {_ANSWERS} && break; done", words)


def _engine_folder(project: Project) -> str:
    return shlex.quote(project.prefix + ENGINE)
