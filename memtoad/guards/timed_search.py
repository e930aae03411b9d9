"""Searching with a pattern that may never finish."""

from __future__ import annotations

import json
import re
import signal
import sys

SECONDS = 1.0
_CHILD_SECONDS = 2 * SECONDS  # it has an interpreter to start as well
_CHILD_PROGRAM = """
import json, re, sys
pattern, lines = json.load(sys.stdin)
json.dump([index for index, line in enumerate(lines) if re.search(pattern, line)], sys.stdout)
"""


def matching_indexes(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    """Return the indexes of the lines that match, or raise `TimeoutError`."""
    try:
        previous = signal.signal(signal.SIGALRM, _give_up)
    except (AttributeError, ValueError):  # Windows, or not the main thread
        return _search_in_child(pattern, lines)
    try:
        signal.setitimer(signal.ITIMER_REAL, SECONDS)
        return [index for index, line in enumerate(lines) if pattern.search(line)]
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _give_up(*_: object) -> None:
    raise TimeoutError


def _search_in_child(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    import subprocess  # it costs half an interpreter start, and most edits never come here

    command = [sys.executable, "-I", "-S", "-c", _CHILD_PROGRAM]
    request = json.dumps([pattern.pattern, lines])
    try:
        answer = subprocess.check_output(command, input=request, text=True, timeout=_CHILD_SECONDS)
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return list(json.loads(answer))
