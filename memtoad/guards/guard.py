"""Lessons that enforce themselves: `Forbid` patterns, applied to added lines."""

from __future__ import annotations

import re
import sys

from memtoad.text import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

_SECONDS = 1.0
_SAME_LINE = 0.75
_IN_CHILD = (
    "import json,re,sys;p,ls=json.load(sys.stdin);"
    "json.dump([i for i,l in enumerate(ls) if re.search(p,l)],sys.stdout)"
)


class Guard:
    """One entry's pattern. Once `problem` is set, it blocks nothing."""

    def __init__(self, slug: str, applies_to: list[str], pattern: str, rule: str, why: str) -> None:
        self.slug = slug
        self.applies_to = applies_to
        self.pattern = pattern
        self.rule = rule
        self.why = why
        self.problem = ""

    def covers(self, path: str) -> bool:
        """Say whether the guard watches a file. The diary has to be able to quote the mistake."""
        return not path.startswith("diary/") and globs.covers(self.applies_to, path)

    def offending(self, added: Mapping[int, str], removed: Iterable[str]) -> list[int]:
        """Return the added lines that match, unless they only move or touch up an old match."""
        numbers = [number for number, line in added.items() if not self._waived(line)]
        hits = [numbers[i] for i in self.search([added[number] for number in numbers])]
        if not hits:
            return []
        old = list(removed)
        spare = [old[i].strip() for i in self.search(old) if not self._waived(old[i])]
        return [number for number in hits if not _take_similar(added[number].strip(), spare)]

    def _waived(self, line: str) -> bool:
        return self.slug in line and self.slug in re.findall(r"\w(?:[\w.-]*\w)?", line)

    def search(self, lines: list[str]) -> list[int]:
        """Return the indexes of the lines that match, giving up on a pattern that runs away."""
        try:
            pattern = re.compile(self.pattern)
            found = [] if self.problem else _search_in_time(pattern, lines)
        except (re.error, OverflowError, RecursionError) as error:
            self.problem, found = f"is not a valid regular expression ({error})", []
        except TimeoutError:
            self.problem, found = f"ran for over {_SECONDS:g} s (look for nested repeats)", []
        return found

    def complaint(self) -> str:
        """Say what is wrong with the pattern."""
        return (
            f"The Forbid pattern of {self.slug} {self.problem}, so it blocks nothing. Correct it."
        )


def _take_similar(line: str, spare: list[str]) -> bool:
    for old in [line] if line in spare else spare[:50]:
        if line.startswith(old) and (line == old or line[len(old) :].lstrip()[0] in "#/-<"):
            spare.remove(old)  # the same line, at most with a comment added
            return True
    if not spare:
        return False
    from difflib import get_close_matches

    short = [other[:200] for other in spare[:50]]
    close = get_close_matches(line[:200], short, 1, _SAME_LINE)
    if close:
        del spare[short.index(close[0])]
    return bool(close)


def _search_in_time(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    import signal

    def stop(*_: object) -> None:
        raise TimeoutError

    try:
        previous = signal.signal(signal.SIGALRM, stop)
    except (AttributeError, ValueError):  # Windows, or not the main thread
        return _search_in_child(pattern, lines)
    try:
        signal.setitimer(signal.ITIMER_REAL, _SECONDS)
        return [index for index, line in enumerate(lines) if pattern.search(line)]
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _search_in_child(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    import json
    import subprocess

    command = [sys.executable, "-I", "-S", "-c", _IN_CHILD]
    request = json.dumps([pattern.pattern, lines])
    try:
        return list(
            json.loads(
                subprocess.check_output(command, input=request, text=True, timeout=2 * _SECONDS)
            )
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None


def changed_lines(before: str, after: str) -> tuple[dict[int, str], list[str]]:
    """Return the lines that an edit adds, by number, and those that it removes."""
    from collections import Counter

    left = Counter(before.replace("\r\n", "\n").split("\n"))
    added = {}
    for number, line in enumerate(after.replace("\r\n", "\n").split("\n"), 1):
        if left[line] > 0:
            left[line] -= 1
        else:
            added[number] = line
    return added, list(left.elements())
