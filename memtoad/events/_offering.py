"""Offering entries that a context has not seen."""

from __future__ import annotations

from memtoad.diary.model import Entry
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.recall.shown import Shown
from memtoad.recall.unprompted import described

_FILE_ENTRIES = 5


def offered(event: Event, project: Project, entries: list[Entry], subject: str) -> Reply:
    """Show the entries that this context has not seen."""
    shown = Shown(event.session, event.agent)
    unseen = {entry.slug: entry for entry in entries if entry.slug not in shown}
    slugs = shown.add_new(list(unseen)[:_FILE_ENTRIES])
    if not slugs:
        return SILENCE
    lead = (
        f"Project memory that bears on {subject[-200:]} (`{project.command} show SLUG` has more):"
    )
    lines = [lead, *(described(unseen[slug]) for slug in slugs)]
    return Reply(context="\n".join(lines))
