"""How git calls Memtoad, as a merge driver or from a hook."""

from __future__ import annotations

import os
import shlex
import zlib

from memtoad.project import ENGINE, Project

# A branch or a machine without Memtoad must still merge and commit.
_IF_IT_STARTS = (
    "if {memtoad} --version >/dev/null 2>&1; then {memtoad} {arguments}; else {otherwise}; fi"
)


def config_name(project: Project) -> str:
    """Return the project's name in git's config, which all projects of a repository share."""
    if not project.prefix:
        return "memtoad"
    return f"memtoad-{zlib.crc32(os.fsencode(project.prefix)):08x}"


def program(project: Project) -> str:
    """Return how to start Memtoad from the top of the work tree, where git runs it."""
    if project.config.delivery == "project":
        return _engine(project)
    return "memtoad"


def call_memtoad(project: Project, arguments: str, *, otherwise: str) -> str:
    """Return a shell command that runs Memtoad, if it starts."""
    return _IF_IT_STARTS.format(memtoad=program(project), arguments=arguments, otherwise=otherwise)


def call_any_memtoad(project: Project, arguments: str) -> str:
    """Return a shell command that runs the project's engine, or else the installed command."""
    installed = _IF_IT_STARTS.format(memtoad="memtoad", arguments=arguments, otherwise=":")
    return _IF_IT_STARTS.format(memtoad=_engine(project), arguments=arguments, otherwise=installed)


def _engine(project: Project) -> str:
    return f"python3 {shlex.quote(project.prefix + ENGINE)}"
