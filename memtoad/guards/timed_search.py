"""Searching with patterns that may never finish.

Nothing portable interrupts a regular expression, so a search that could take long runs in a child
process. That costs two interpreter starts, which a search that is sure to be short is spared.
"""

from __future__ import annotations

import contextlib
import marshal
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping

# For each pattern, whether each text matches. A text that there was no time for is missing.
Answers = dict[str, dict[str, bool]]

_SECONDS = 1.7  # with the hook's own start, that makes two
_SHARE = 0.8  # of the time that is left, so that a runaway does not starve a later search
# Every pattern has a short turn before any has a long one, so that a sound one is soon done.
_TURNS = (0.01, 0.2, _SECONDS)
_SHORT_STEPS = 10**7  # a few hundredths of a second
_EXPONENTIAL = 10**100
# The watchdog of `faulthandler` is a thread in C, so it can end a process that is stuck in `re`.
_CHILD_PROGRAM = """
import faulthandler, marshal, re, sys
seconds, searches = marshal.loads(sys.stdin.buffer.read())
answers = open(1, "wb", buffering=0)
for pattern, texts in searches:
    search = re.compile(pattern).search
    faulthandler.dump_traceback_later(seconds, exit=True)
    for text in texts:
        answers.write(b"y" if search(text) else b"n")
    faulthandler.cancel_dump_traceback_later()
"""


class Budget:
    """The time that all the guards of one hook call, or of one `check`, have between them."""

    def __init__(self) -> None:
        self._seconds = _SECONDS
        self._deadline = 0.0

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Let the clock run. It stands still in between, as while git works."""
        self._deadline = time.monotonic() + self._seconds
        try:
            yield
        finally:
            self._seconds = self.left()

    def left(self) -> float:
        """Return the seconds that remain on the running clock."""
        return max(0.0, self._deadline - time.monotonic())


def search(wanted: Mapping[str, Iterable[str]], budget: Budget) -> Answers:
    """Try each valid pattern on its texts, the shortest first, for as long as there is time."""
    deadline = time.monotonic() + budget.left() * _SHARE
    answers: Answers = {pattern: {} for pattern in wanted}
    waiting = {}
    for pattern in sorted(wanted, key=_risk):
        texts = sorted(set(wanted[pattern]), key=len)
        if time.monotonic() < deadline:
            answers[pattern] = _search_short(pattern, texts)
        waiting[pattern] = texts[len(answers[pattern]) :]
    for seconds in _TURNS:
        queue = [pattern for pattern, texts in waiting.items() if texts]
        while queue and time.monotonic() < deadline:
            output = _run_child([(each, waiting[each]) for each in queue], seconds, deadline)
            while queue:
                pattern = queue.pop(0)
                texts = waiting[pattern]
                answers[pattern].update(zip(texts, output))
                waiting[pattern] = texts[len(output) :]
                if waiting[pattern]:  # the child ended here, and a new one takes the rest
                    break
                output = output[len(texts) :]
    return answers


def _search_short(pattern: str, texts: list[str]) -> dict[str, bool]:
    """Answer for as many of the first texts as are sure to be done soon."""
    factor, power = _growth(pattern)
    compiled = re.compile(pattern)
    answers = {}
    steps = 0
    for text in texts:
        steps += factor * (len(text) + 1) ** power
        if steps > _SHORT_STEPS:
            break
        answers[text] = bool(compiled.search(text))
    return answers


def _growth(pattern: str) -> tuple[int, int]:
    """Return f and p such that a text of n characters takes at most about f * n**p steps."""
    bare = re.sub(r"\\\D", "x", pattern).replace(" ", "")  # only back references keep a backslash
    factor = 2 ** (bare.count("|") + bare.count("?") - bare.count("(?"))
    if ")*" in bare or ")+" in bare or "){" in bare:
        factor *= _EXPONENTIAL
    repeats = sum(bare.count(sign) for sign in ("*", "+", "{", "\\", "(?P="))
    return factor, repeats + 1  # a match may also start anywhere


def _risk(pattern: str) -> int:
    """Rank a pattern by the steps that a line of 100 characters could take."""
    factor, power = _growth(pattern)
    return int(factor * 100**power)


def _run_child(searches: list[tuple[str, list[str]]], turn: float, deadline: float) -> list[bool]:
    """Return the answers in order, up to the first pattern that outlasts its turn."""
    import subprocess  # it costs half an interpreter start, and most edits never come here

    try:
        output = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CHILD_PROGRAM],
            input=marshal.dumps((turn, searches)),  # unlike `json`, it takes no time to import
            capture_output=True,
            timeout=deadline - time.monotonic(),
            check=False,
        ).stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    return [answer == ord("y") for answer in output]
