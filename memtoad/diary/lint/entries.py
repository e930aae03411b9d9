"""Findings about an entry as a whole, and about how entries replace each other."""

from __future__ import annotations

from collections.abc import Iterator

from memtoad.diary.advice import needs_why, warning
from memtoad.diary.model import Entry
from memtoad.diary.read.entries import has_only_title
from memtoad.diary.read.fields import bare_patterns
from memtoad.diary.store import Diary
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.findings import Finding
from memtoad.text.lines import one_line

_HEADING_ROOM = 1024  # `save` limits the body, so what it accepts has to pass with its heading


def _error(entry: Entry, code: str, message: str) -> Finding:
    return Finding("error", code, message, entry.file, entry.line, entry.slug)


def entry_findings(entry: Entry) -> Iterator[Finding]:
    """Yield what is wrong with an entry by itself."""
    if needs_why(entry):
        yield warning(entry, "missing_why", "has no Why. Say what was rejected or what went wrong.")
    if entry.is_active and (entry.forbid or entry.forbid_command):
        yield from _fragile_patterns(entry)
    if len(entry.text.encode()) > ENTRY_LIMIT + _HEADING_ROOM:
        message = f"{entry.slug} is over the 64 KB limit for an entry. Split or shorten it."
        yield _error(entry, "too_large", message)


def _fragile_patterns(entry: Entry) -> Iterator[Finding]:
    """Outside backticks, a formatter takes stars and underscores for emphasis, and wraps lines."""
    for value in bare_patterns(entry.body):
        if set(value) & set("*_\\\n"):
            advice = "which a markdown formatter may change, or has. Check it, and add backticks."
            yield warning(
                entry, "bare_pattern", f"has the bare pattern {one_line(value, 80)}, {advice}"
            )


def link_findings(diary: Diary) -> Iterator[Finding]:
    """Yield the slugs that are used twice, and the reversals that lead nowhere or two ways."""
    reversers: dict[str, Entry] = {}
    for entry in diary.entries:
        first = diary.by_key[entry.key]
        if first is not entry and not (first.digest or entry.digest):
            place = f"{first.file}:{first.line}"
            message = f"the slug {entry.slug} is also used at {place}. Rename one."
            finding = _error(entry, "duplicate_slug", message)
            if has_only_title(entry.text):  # two files may well have a section called Testing
                finding = finding._replace(level="warning")
            yield finding
        if entry.superseded_by and diary.successor(entry) is None:
            message = f"is superseded by {entry.superseded_by}, which does not exist. Correct it."
            yield warning(entry, "dangling_reference", message)
        if not entry.is_active:
            continue
        for slug in (*entry.reverses, *entry.supersedes):
            other = reversers.setdefault(slug.casefold(), entry)
            if other.key != entry.key:
                message = f"and {other.slug} both reverse {slug}. Reverse or retire one of them."
                yield warning(entry, "double_reversal", message)
