"""One module for each command, named after it, with `run` and perhaps `add_options`.

Below its first line, a module's docstring is the command's reference, which ends its `--help`.
A module whose name starts with an underscore holds what a few commands share.
"""

from __future__ import annotations

import argparse
from typing import NamedTuple

from memtoad.errors import MemtoadError

_DIGITS = 9  # SQLite and git both take a number of this size


class Result(NamedTuple):
    """What a command found: `data` for programs, `text` for people, and the exit code."""

    data: object
    text: str
    code: int = 0


def needs_install(what: str) -> MemtoadError:
    """Explain that something is part of the installed command only."""
    return MemtoadError(
        "not_installed",
        f"`{what}` is part of the installed command. Clone Memtoad, run "
        "`uv tool install PATH_OF_THE_CLONE`, then use `memtoad` in place of this copy.",
    )


def positive(text: str) -> int:
    """Read an option's whole number."""
    if not text.isdecimal() or len(text) > _DIGITS or int(text) == 0:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {'9' * _DIGITS}")
    return int(text)
