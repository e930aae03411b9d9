"""The diary as it stood when a context was briefed, so that a resume can tell what changed."""

from __future__ import annotations

import json
from typing import NamedTuple

from memtoad.recall.index import Index
from memtoad.session_facts import SessionFacts


class Snapshot(NamedTuple):
    """As much of the diary as a briefing draws on."""

    root: str
    state: str
    arc: str
    notes: list[str]
    open_items: list[str]
    edition: str  # of the entries


def take(index: Index) -> Snapshot:
    """Return the diary as it stands."""
    session = index.session()
    return Snapshot(
        root=index.project.root,
        state=session.state,
        arc=index.arc(),
        notes=[note.text for note in session.notes],
        open_items=session.open_items,
        edition=index.edition(),
    )


def keep(shown: SessionFacts, snapshot: Snapshot) -> None:
    """Store a context's snapshot."""
    shown.keep("snapshot", json.dumps(snapshot))


def kept(shown: SessionFacts) -> Snapshot | None:
    """Return a context's snapshot. One that is damaged, or of another shape, counts as none."""
    try:
        return Snapshot(*json.loads(shown.kept("snapshot") or ""))
    except (ValueError, TypeError):
        return None


def keep_versions(index: Index) -> None:
    """Store the entries' versions once for all sessions, since a large diary has many."""
    record = _versions_record(index.edition())
    if "complete" not in record:
        record.keep("versions", index.versions())
        record.add_new(["complete"])


def kept_versions(snapshot: Snapshot) -> str | None:
    """Return the entries' versions at the time of a snapshot, if they are still stored."""
    return _versions_record(snapshot.edition).kept("versions")


def _versions_record(edition: str) -> SessionFacts:
    """Lying among the sessions' records, it is cleared away with them."""
    return SessionFacts("edition", edition)
