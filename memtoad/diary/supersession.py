"""The one rule by which an entry becomes history because of what another entry says."""

from __future__ import annotations

from collections.abc import Iterable

from memtoad.diary.model import Entry


def replaced_keys(entry: Entry) -> list[str]:
    """Return the keys of the entries that `entry` says it replaces."""
    keys = [slug.casefold() for slug in (*entry.supersedes, *entry.reverses)]
    return [key for key in dict.fromkeys(keys) if key != entry.key]


def successors(entries: Iterable[Entry]) -> dict[str, str]:
    """Map each replaced key to the slug of the first entry, in file order, that replaces it."""
    found: dict[str, str] = {}
    for entry in entries:
        for key in replaced_keys(entry):
            found.setdefault(key, entry.slug)
    return found


def with_successor(entry: Entry, successor: str | None) -> Entry:
    """Return `entry` as it stands once `successor` has replaced it. Its own labels come first."""
    if successor is None:
        return entry
    entry = entry._replace(superseded_by=entry.superseded_by or successor)
    if entry.is_active:
        return entry._replace(status="superseded")
    return entry
