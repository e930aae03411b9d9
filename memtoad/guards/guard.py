"""A guard: an entry's pattern, matching it within a time limit, and what is said of it."""

from __future__ import annotations

import contextlib
import marshal
import re
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from memtoad.hosts.messages import SILENCE, Reply
from memtoad.project import has_diary_name
from memtoad.session_facts import SessionFacts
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

# For each pattern, whether each text matches. A text that there was no time for is missing.
Answers = dict[str, dict[str, bool]]

_SECONDS = 1.7  # with the hook's own start, that makes two
_SHARE = 0.8  # of the time that is left, so that a runaway does not starve a later search
# Every pattern has a short turn before any has a long one, so that a sound one is soon done.
_TURNS = (0.01, 0.2, _SECONDS)
# On a longer text, `re` can go for seconds without looking for a signal.
_INTERRUPTIBLE_LENGTH = 1000
_CHILD_PROGRAM = """
import marshal, re, sys
answers = open(1, "wb", buffering=0)
for pattern, texts in marshal.loads(sys.stdin.buffer.read()):
    search = re.compile(pattern).search
    for text in texts:
        answers.write(b"y" if search(text) else b"n")
"""

# How much a message quotes.
TEXT_LENGTH = 200
_FIELD_LENGTH = 1500
_EXPLAINED_PROBLEMS = 3
_NAMED_PROBLEMS = 50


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
        slugs = (self.slug, *self.former_slugs)
        return any(slug in text and slug in _words_of(text) for slug in slugs)

    def run_out_of_time(self) -> None:
        """Note that something was not judged."""
        self.problem = _TOO_SLOW

    def complaint(self) -> str:
        """Say what is wrong with the pattern."""
        return f"The {self.field} pattern of {self.slug} {self.problem}"


@lru_cache(maxsize=1)  # every guard asks about the same text, which may be a whole pull request
def _words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w(?:[\w.-]*\w)?", text))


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
    answers = timed_search(by_expression, budget)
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


def timed_search(wanted: Mapping[str, list[str]], budget: Budget) -> Answers:
    """Try each valid pattern on its texts, the shortest first, for as long as there is time."""
    deadline = time.monotonic() + budget.left() * _SHARE
    answers: Answers = {pattern: {} for pattern in wanted}
    texts = {pattern: sorted(set(wanted[pattern]), key=len) for pattern in wanted}
    # Windows has no such timer, and only the main thread may use it.
    with contextlib.suppress(AttributeError, ValueError):
        previous = signal.signal(signal.SIGALRM, _interrupt)
        try:
            for turn in _TURNS:
                for pattern, found in answers.items():
                    seconds = min(turn, deadline - time.monotonic())
                    _search_here(pattern, texts[pattern][len(found) :], seconds, found)
        finally:
            signal.signal(signal.SIGALRM, previous)
    waiting = [(pattern, texts[pattern][len(found) :]) for pattern, found in answers.items()]
    _search_in_child([(pattern, rest) for pattern, rest in waiting if rest], deadline, answers)
    return answers


def _interrupt(_signal: int, _frame: object) -> None:
    raise TimeoutError


def _search_here(pattern: str, texts: list[str], seconds: float, found: dict[str, bool]) -> None:
    if not texts or seconds <= 0:
        return
    search = re.compile(pattern).search
    with contextlib.suppress(TimeoutError):
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            for text in texts:
                if len(text) > _INTERRUPTIBLE_LENGTH:
                    break
                found[text] = bool(search(text))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _search_in_child(queue: list[tuple[str, list[str]]], deadline: float, answers: Answers) -> None:
    """A child that is stuck on a pattern is ended in time for another to take those after it."""
    while queue and (seconds := deadline - time.monotonic()) > 0:
        output = _run_child(queue, seconds / 2 if len(queue) > 1 else seconds)
        while queue:
            pattern, texts = queue.pop(0)
            answers[pattern].update(zip(texts, output))
            if len(output) < len(texts):
                break
            output = output[len(texts) :]


def _run_child(searches: list[tuple[str, list[str]]], seconds: float) -> list[bool]:
    """Return the answers in order, as far as the child came."""
    import subprocess  # it costs half an interpreter start, and most edits never come here

    try:
        output = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CHILD_PROGRAM],
            input=marshal.dumps(searches),  # unlike `json`, it takes no time to import
            capture_output=True,
            timeout=seconds,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    return [answer == ord("y") for answer in output]


def rule_and_reason(guard: Guard) -> str:
    """Return two lines that quote the entry."""
    why = guard.why[:_FIELD_LENGTH] or "not recorded."
    return f"Rule: {guard.rule[:_FIELD_LENGTH]}\nWhy: {why}"


def complaints(shown: SessionFacts, guards: Iterable[Guard]) -> Reply:
    """Tell the user and the model of the guards that failed to judge something, once each."""
    troubled = {guard.complaint(): guard.slug for guard in guards if guard.problem}
    new = shown.add_new(list(troubled))
    if not new:
        return SILENCE
    message = "Memtoad: " + " ".join(new[:_EXPLAINED_PROBLEMS])
    if others := [troubled[complaint] for complaint in new[_EXPLAINED_PROBLEMS:]]:
        message += f" It also skipped {len(others)} more: {', '.join(others[:_NAMED_PROBLEMS])}."
    return Reply(context=message, notice=message)
