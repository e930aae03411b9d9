"""What an installation needs of this machine: a Python, and at times the `memtoad` command."""

from __future__ import annotations

from collections.abc import Iterator

from memtoad import interpreter
from memtoad.config import Config
from memtoad.findings import Finding

_TEST = """\
import sqlite3, sys
assert sys.version_info >= (3, 9), "it is older than 3.9"
sqlite3.connect(":memory:").execute("create virtual table t using fts5(x)")
"""
_INSTALL = "Install Python 3.9 or later, with SQLite."


def python_findings() -> Iterator[Finding]:
    """Say what will not work, unless `python3` does."""
    cause = interpreter.failure(interpreter.USUAL, _TEST)
    if not cause:
        return
    name = interpreter.first_working()
    if name is None:
        message = (
            f"No Python works here: not `python3` ({cause}), `python` or `py -3`. Until one does, "
            f"the hooks recall and check nothing, and the skills fail. {_INSTALL}"
        )
        yield Finding("error", "interpreter", message)
    elif fault := interpreter.failure(name, _TEST):
        yield Finding("error", "interpreter", f"The hooks cannot use `{name}`: {fault}. {_INSTALL}")
    else:
        message = (
            f"`python3` does not work here ({cause}), so the hooks and git use `{name}`. "
            f"The skills name `python3`: their commands fail until the agent tries `{name}`, "
            "which asks for your permission. A `python3` on PATH avoids that."
        )
        yield Finding("note", "interpreter", message)


def need_for_command(config: Config) -> str:
    """Say what needs the installed `memtoad` command, if anything does."""
    if config.mcp_server:
        return "The MCP server needs the `memtoad` command"
    return ""
