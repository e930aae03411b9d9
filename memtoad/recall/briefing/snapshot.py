"""The diary as it stood when a context was briefed, so that a resume can tell what changed."""

from __future__ import annotations

import json
from typing import NamedTuple

from memtoad.recall.index import Index
from memtoad.recall.shown import Shown


class Snapshot(NamedTuple):
    """As much of the diary as a briefing draws on."""

    root: str
    state: str
    arc: str
    notes: list[str]
    open_items: list[str]
    versions: str  # as `Index.versions` has them


def take(index: Index) -> Snapshot:
    """Return the diary as it stands."""
    session = index.session()
    return Snapshot(
        root=index.project.root,
        state=session.state,
        arc=index.arc(),
        notes=[note.text for note in session.notes],
        open_items=session.open_items,
        versions=index.versions(),
    )


def keep(shown: Shown, snapshot: Snapshot) -> None:
    """Store a context's snapshot."""
    # The versions of a large diary are slow to quote, so they follow the JSON as they are.
    *progress, versions = snapshot
    shown.keep("snapshot", f"{json.dumps(progress)}\n{versions}")


def kept(shown: Shown) -> Snapshot | None:
    """Return a context's snapshot. One that is damaged, or of another shape, counts as none."""
    progress, _, versions = (shown.kept("snapshot") or "").partition("\n")
    try:
        return Snapshot._make([*json.loads(progress), versions])
    except (ValueError, TypeError):
        return None
