"""The programs that show or change the files they are given. This loads without the parser."""

from __future__ import annotations

import re

FILE_PROGRAMS = frozenset("awk bat cat cp head less more mv nl perl sed tac tail tee".split())


def may_use_files(command: str) -> bool:
    """Say whether a command is worth parsing for its files."""
    redirects = ">" in command.replace("2>&1", "").replace(">/dev/null", "")
    return redirects or not FILE_PROGRAMS.isdisjoint(re.findall(r"\w+", command))
