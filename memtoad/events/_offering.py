"""Offering entries that a context has not seen."""

from __future__ import annotations

from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.recall.excerpts import described
from memtoad.recall.shown import Shown
from memtoad.recall.unprompted import Offer

_AT_ONCE = 5  # more would pass the host's cap; the rest come with the file's next use
_SUBJECT_LENGTH = 200  # the end of a very long path is the part that identifies it


def offered(event: Event, project: Project, offers: list[Offer], subject: str) -> Reply:
    """Show the entries that this context has not seen."""
    shown = Shown(event.session, event.agent)
    unseen = {offer.entry.slug: offer for offer in offers if offer.entry.slug not in shown}
    slugs = shown.add_new(list(unseen)[:_AT_ONCE])
    if not slugs:
        return SILENCE
    subject = subject[-_SUBJECT_LENGTH:]
    lines = [f"Project memory that bears on {subject} (`{project.command} show SLUG` has more):"]
    for slug in slugs:
        offer = unseen[slug]
        lines.append(described(offer.entry, offer.weights))
    return Reply(context="\n".join(lines))
