"""Showing an entry in less than its full text."""

from __future__ import annotations

import re
from collections.abc import Mapping

from memtoad.diary.model import Entry
from memtoad.diary.stale.marks import Gone, caution
from memtoad.text.lines import one_line
from memtoad.text.words import root

_PASSAGE_LENGTH = 280  # about two sentences
_RAGGED_END = 20  # the end of a passage, which may be dropped to finish on a whole word
_LEAD_IN = 60  # characters before a matching word, so that it is read in context
# An entry of this size leaves room for others in what a hook may add.
_STATEMENT_LENGTH = 1200
_WHY_LENGTH = 400
_HINT_LENGTH = 120  # enough to tell whether the entry is worth opening


def described(entry: Entry, weights: Mapping[str, float]) -> str:
    """Return an entry as one list item: its statement, or a passage of a long one, and its Why."""
    statement = flowed(entry.statement)
    if not statement or len(statement) > _STATEMENT_LENGTH:
        statement = f"(an excerpt) {passage(entry, weights)}"
    item = f"- {entry.heading_name} ({entry.kind}): {statement}"
    why = one_line(entry.why)
    if not why:
        return item
    if len(why) > _WHY_LENGTH:
        why = why[:_WHY_LENGTH].rpartition(" ")[0] + "…"
    return f"{item}\n  Why: {why}"


def hinted(entry: Entry) -> str:
    """Return an entry as one line: its name, and how its statement starts."""
    return f"- {entry.heading_name}: {one_line(entry.statement or entry.body, _HINT_LENGTH)}"


def stale_line(entry: Entry, marks: Mapping[str, list[Gone]]) -> str:
    """Return what to add to an entry's list item: a line of caution, or nothing."""
    if entry.key not in marks:
        return ""
    return f"\n  {caution(marks[entry.key])}"


def flowed(text: str) -> str:
    """Put prose on one line. Code keeps its lines, indented under the list item."""
    if "```" in text or "~~~" in text:
        return text.replace("\n", "\n  ")
    return one_line(text)


def passage(entry: Entry, weights: Mapping[str, float]) -> str:
    """Return the stretch of an entry that holds the weightiest words."""
    body = re.sub(r"(`[^`\n]*`)|\*\*", r"\1", entry.body)  # in backticks, `**` is a path pattern
    body = one_line(body)
    start = _best_start(body, {root(word): weight for word, weight in weights.items()})
    shown = body[start : start + _PASSAGE_LENGTH]
    if start + _PASSAGE_LENGTH < len(body):
        if " " in shown[-_RAGGED_END:]:
            shown = shown.rpartition(" ")[0]
        shown += "…"
    return f"…{shown}" if start else shown


def _best_start(body: str, roots: dict[str, float]) -> int:
    """Prefer the start of a sentence, and else start shortly before a matching word."""
    lowered = body.lower()
    starts = [0]
    starts += [found.end() for found in re.finditer(r"[.!?] |。", body)]
    for stem in roots:
        place = lowered.find(stem)
        if place >= 0:
            starts.append(_word_start(body, max(0, place - _LEAD_IN)))

    def worth(start: int) -> float:
        window = lowered[start : start + _PASSAGE_LENGTH - _RAGGED_END]
        return sum(weight for stem, weight in roots.items() if stem in window)

    return max(starts, key=worth)


def _word_start(text: str, place: int) -> int:
    space = text.rfind(" ", 0, place)
    if space < 0:  # some scripts have no spaces
        return place
    return space + 1
