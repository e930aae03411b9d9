"""Findings about an entry as a whole, and about how entries replace each other."""

from __future__ import annotations

from collections.abc import Iterator

from memtoad.diary.model import Entry
from memtoad.diary.read.entries import has_only_title
from memtoad.diary.read.fields import bare_patterns
from memtoad.diary.slugs import says_little
from memtoad.diary.store import Diary
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.findings import Finding
from memtoad.text.lines import one_line

_HEADING_ROOM = 1024  # `save` limits the body, so what it accepts has to pass with its heading
_VAGUE_SHOWN = 3  # a diary that numbers its entries would otherwise get a warning for each
_RENAME = 'Save {"amend": [{"slug": "%s", "rename": "a-short-claim"}]}; references keep working.'


def warning(entry: Entry, code: str, message: str) -> Finding:
    """Return a warning at an entry's heading. The message follows the slug."""
    return Finding("warning", code, f"{entry.slug} {message}", entry.file, entry.line, entry.slug)


def _error(entry: Entry, code: str, message: str) -> Finding:
    return Finding("error", code, message, entry.file, entry.line, entry.slug)


def needs_why(entry: Entry) -> bool:
    """Facts, statuses, the profile, digests and history are complete without a reason."""
    if entry.digest or entry.key == "project-profile":
        return False
    if "fact" in entry.tags or "status" in entry.tags:
        return False
    return entry.is_active and not entry.why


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


def vague_slugs(entries: list[Entry]) -> list[Finding]:
    """Warn of the entries that a model, which chooses by name, has no reason to open."""
    vague = [entry for entry in entries if _is_vague(entry)]
    if len(vague) <= _VAGUE_SHOWN:
        problem = "is a slug that says little, and agents choose entries by their slugs."
        return [
            warning(entry, "vague_slug", f"{problem} {_RENAME % entry.slug}") for entry in vague
        ]
    first = vague[0]
    problem = f"and {len(vague) - 1} more slugs say little, and agents choose entries by them."
    return [warning(first, "vague_slug", f"{problem} {_RENAME % first.slug}")]


def _is_vague(entry: Entry) -> bool:
    if entry.digest or "status" in entry.tags:  # neither can do with another slug
        return False
    return entry.is_active and entry.heading_name == entry.slug and says_little(entry.slug)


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
