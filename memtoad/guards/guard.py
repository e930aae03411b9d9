"""A guard: an entry's pattern, with the rule and the reason that a denial quotes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from memtoad.guards import timed_search
from memtoad.guards.timed_search import Budget
from memtoad.project import has_diary_name
from memtoad.text import globs

if TYPE_CHECKING:  # the gate has no entries, and their module costs a quarter of a start
    from memtoad.diary.model import Entry

# Lines on which nested repeats, the usual cause of a runaway pattern, never finish.
_HARD_LINES = [character * 40 + "\0!" for character in "ax1 "]
_TOO_SLOW = (
    "ran out of time, so some text was skipped unchecked. "
    "Look for nested repeats or a leading `.*`."
)
_FLAGS = r"(?:\(\?[a-zA-Z]+\))*"  # such as `(?i)`, which has to come first
# A match may not stop within a word, so `make client` is not found in `make client-docs`.
_WORD_END = r"(?:(?![\w./:-])|(?<=[\s=]))"


class Guard:
    """One entry's `Forbid` pattern. `problem` is set once it has failed to judge something."""

    field = "Forbid"

    def __init__(
        self,
        slug: str,
        applies_to: list[str],
        pattern: str,
        rule: str = "",
        why: str = "",
        former_slugs: Sequence[str] = (),
    ) -> None:
        self.slug = slug
        self.applies_to = applies_to
        self.pattern = pattern
        self.rule = rule
        self.why = why
        self.former_slugs = former_slugs  # exceptions in the code outlive a rename
        self.problem = ""

    @classmethod
    def of(cls, entry: Entry) -> Guard:
        """Return an entry's guard."""
        return cls(
            entry.slug, entry.applies_to, entry.forbid, entry.statement, entry.why, entry.supersedes
        )

    def arguments(self) -> dict[str, object]:
        """Return what makes this guard again."""
        return {name: value for name, value in vars(self).items() if name != "problem"}

    def expression(self) -> str:
        """Return the regular expression to search with."""
        return self.pattern

    def covers(self, path: str) -> bool:
        """Say whether the guard watches a file. The diary has to be able to quote the mistake."""
        is_diary = has_diary_name(path) or ("/memstore/" in path and path.endswith(".md"))
        return not is_diary and globs.covers(self.applies_to, path)

    def is_named_in(self, text: str) -> bool:
        """Say whether a text names a slug, and not just a longer word that holds it."""
        return any(
            slug in text and slug in re.findall(r"\w(?:[\w.-]*\w)?", text)
            for slug in (self.slug, *self.former_slugs)
        )

    def run_out_of_time(self) -> None:
        """Note that something was not judged."""
        self.problem = _TOO_SLOW

    def complaint(self) -> str:
        """Say what is wrong with the pattern."""
        return f"The {self.field} pattern of {self.slug} {self.problem}"


class CommandGuard(Guard):
    """One entry's `Forbid command` pattern."""

    field = "Forbid command"

    @classmethod
    def of(cls, entry: Entry) -> CommandGuard:
        """Return an entry's guard."""
        return cls(
            entry.slug, [], entry.forbid_command, entry.statement, entry.why, entry.supersedes
        )

    def expression(self) -> str:
        """Anchor the pattern to the start of a text, and to the end of a word."""
        body = re.sub(_FLAGS, "", self.pattern, count=1)
        return f"{self.pattern.removesuffix(body)}^(?:{body}){_WORD_END}"


def active_guards(entries: Iterable[Entry]) -> list[Guard]:
    """Return the guards on lines that are in force. A retired or superseded entry has none."""
    return [Guard.of(entry) for entry in entries if entry.forbid and entry.is_active]


def command_guards(entries: Iterable[Entry]) -> list[Guard]:
    """Return the guards on commands that are in force."""
    return [CommandGuard.of(entry) for entry in entries if entry.forbid_command and entry.is_active]


def matches(wanted: Mapping[Guard, list[str]], budget: Budget) -> dict[Guard, dict[str, bool]]:
    """Say of each guard's texts whether they match. Those that were not judged are missing."""
    valid = [guard for guard in wanted if _compiles(guard)]
    by_expression: dict[str, list[str]] = {}
    for guard in valid:
        by_expression.setdefault(guard.expression(), []).extend(wanted[guard])
    answers = timed_search.search(by_expression, budget)
    found: dict[Guard, dict[str, bool]] = {guard: {} for guard in wanted}
    for guard in valid:
        found[guard] = answers[guard.expression()]
        if set(wanted[guard]).difference(found[guard]):
            guard.run_out_of_time()
    return found


def try_hard_lines(guards: Iterable[Guard], budget: Budget) -> None:
    """Bring out each `problem` before a real line does."""
    with budget.running():
        matches({guard: _HARD_LINES for guard in guards if not guard.problem}, budget)


def _compiles(guard: Guard) -> bool:
    try:
        re.compile(guard.pattern)
        re.compile(guard.expression())
    except (re.error, OverflowError, RecursionError) as error:
        guard.problem = (
            f"is not a valid regular expression ({error}), so it blocks nothing. Correct it."
        )
        return False
    return True
