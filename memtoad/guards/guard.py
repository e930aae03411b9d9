"""A `Forbid` pattern, applied to added lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.guards import timed_search
from memtoad.guards.patches import FilePatch
from memtoad.text import globs

# Lines on which nested repeats, the usual cause of a runaway pattern, never finish.
_HARD_LINES = [character * 40 + "\0!" for character in "ax1 "]
_COMMENT_STARTS = ("#", "/", "-", "<")
_SIMILARITY = 0.75  # from here on, a line counts as an old one that was touched up
# Comparing is quadratic, so it looks at only so many old lines, and so much of each.
_COMPARED_LINES = 50
_COMPARED_LENGTH = 200


class Guard:
    """One entry's pattern. Once `problem` is set, it blocks nothing."""

    def __init__(
        self, slug: str, applies_to: list[str], pattern: str, rule: str = "", why: str = ""
    ) -> None:
        self.slug = slug
        self.applies_to = applies_to
        self.pattern = pattern
        self.rule = rule
        self.why = why
        self.problem = ""

    @classmethod
    def of(cls, entry: Entry) -> Guard:
        """Return an entry's guard."""
        return cls(entry.slug, entry.applies_to, entry.forbid, entry.statement, entry.why)

    def covers(self, path: str) -> bool:
        """Say whether the guard watches a file. The diary has to be able to quote the mistake."""
        return not path.startswith("diary/") and globs.covers(self.applies_to, path)

    def offending(self, patch: FilePatch) -> list[Violation]:
        """Return the added lines that match, unless they only move or touch up an old match."""
        numbers = [number for number, line in patch.added.items() if not self._is_waived(line)]
        matches = self._search([patch.added[number] for number in numbers])
        if not matches:
            return []
        removed = [line for line in patch.removed if not self._is_waived(line)]
        old_matches = [removed[index].strip() for index in self._search(removed)]
        found = []
        for index in matches:
            number = numbers[index]
            text = patch.added[number].strip()
            earlier = _earlier_form(text, old_matches)
            if earlier is None:
                found.append(Violation(self, patch.path, number, text))
            else:
                old_matches.remove(earlier)  # one old line excuses one new line
        return found

    def try_hard_lines(self) -> None:
        """Bring out a `problem` before a real line does."""
        self._search(_HARD_LINES)

    def complaint(self) -> str:
        """Say what is wrong with the pattern."""
        return (
            f"The Forbid pattern of {self.slug} {self.problem}, so it blocks nothing. Correct it."
        )

    def _is_waived(self, line: str) -> bool:
        """Say whether the line names the slug, and not just a longer word that holds it."""
        return self.slug in line and self.slug in re.findall(r"\w(?:[\w.-]*\w)?", line)

    def _search(self, lines: list[str]) -> list[int]:
        if self.problem:
            return []
        try:
            return timed_search.matching_indexes(re.compile(self.pattern), lines)
        except (re.error, OverflowError, RecursionError) as error:
            self.problem = f"is not a valid regular expression ({error})"
        except TimeoutError:
            self.problem = f"ran for over {timed_search.SECONDS:g} s (look for nested repeats)"
        return []


class Violation(NamedTuple):
    """An added line that a guard forbids."""

    guard: Guard
    path: str
    line: int
    text: str


def active_guards(entries: Iterable[Entry]) -> list[Guard]:
    """Return the guards in force. A retired or superseded entry has none."""
    return [Guard.of(entry) for entry in entries if entry.forbid and entry.is_active]


def violations(guards: list[Guard], patches: Iterable[FilePatch]) -> Iterator[Violation]:
    """Apply each guard to the files that it watches."""
    for patch in patches:
        for guard in guards:
            if patch.added and guard.covers(patch.path):
                yield from guard.offending(patch)


def _earlier_form(line: str, old_lines: list[str]) -> str | None:
    """Return the old line that `line` repeats, adds a comment to, or closely resembles."""
    if line in old_lines:
        return line
    compared = old_lines[:_COMPARED_LINES]
    for old in compared:
        if line.startswith(old) and line[len(old) :].lstrip().startswith(_COMMENT_STARTS):
            return old
    import difflib  # it costs a tenth of an interpreter start or more, and few edits come here

    starts = [old[:_COMPARED_LENGTH] for old in compared]
    closest = difflib.get_close_matches(line[:_COMPARED_LENGTH], starts, n=1, cutoff=_SIMILARITY)
    if not closest:
        return None
    return compared[starts.index(closest[0])]
