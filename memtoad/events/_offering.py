"""Offering entries that a context has not seen."""

from __future__ import annotations

from collections.abc import Iterable

from memtoad.counts import count_entries
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.recall.advertised import command_for
from memtoad.recall.excerpts import described, hinted, stale_line
from memtoad.recall.index import with_index
from memtoad.recall.unprompted import Offer
from memtoad.session_facts import SessionFacts

_AT_ONCE = 5  # more would pass the host's cap; the rest come with the file's next use
_HINTS_AT_ONCE = 3
_SUBJECT_LENGTH = 200  # the end of a very long path is the part that identifies it


class Expected:
    """The entries that a context's prompts pointed to. Nothing of a prompt itself is kept."""

    def __init__(self, event: Event) -> None:
        self._record = SessionFacts(event.session, event.agent)

    def __contains__(self, slug: object) -> bool:
        return f"expected {slug}" in self._record

    def add(self, slugs: list[str]) -> None:
        """Remember these until the context is cleared."""
        self._record.add_new([f"expected {slug}" for slug in slugs])


def names_within(project: Project, paths: Iterable[str]) -> list[str]:
    """Return the project's names for those absolute paths that lie in it."""
    return list(filter(None, map(project.relative, paths)))


def offered(event: Event, project: Project, offers: list[Offer], subject: str) -> Reply:
    """Show the entries that this context has not seen. One that had a line may still come whole."""
    shown = SessionFacts(event.session, event.agent)
    clear = {offer.entry.slug: offer for offer in offers if offer.is_clear}
    whole = [clear[slug] for slug in _claim(shown, clear, _AT_ONCE)]
    moderate = {}
    for offer in offers:
        if offer.entry.slug not in clear and offer.entry.slug not in shown:
            moderate[f"hinted {offer.entry.slug}"] = offer
    hints = [moderate[key] for key in _claim(shown, moderate, _HINTS_AT_ONCE)]
    if not whole and not hints:
        return SILENCE
    entries = [offer.entry for offer in whole + hints]
    count_entries(project, "offered", [entry.slug for entry in entries])

    subject = subject[-_SUBJECT_LENGTH:]
    show = f"`{command_for(project)} show SLUG`"
    marks = with_index(project, lambda index: index.marks(entries))
    lines = []
    if whole:
        lines.append(f"Project memory that bears on {subject} ({show} has more):")
        for offer in whole:
            lines.append(described(offer.entry, offer.weights) + stale_line(offer.entry, marks))
    if hints:
        lines.append(f"Project memory that may bear on {subject} (if so, read it with {show}):")
        lines += [hinted(offer.entry) + stale_line(offer.entry, marks) for offer in hints]
    return Reply(context="\n".join(lines))


def _claim(shown: SessionFacts, keys: Iterable[str], limit: int) -> list[str]:
    """Return the first keys that are new to the context, and record them."""
    unseen = [key for key in keys if key not in shown]
    return shown.add_new(unseen[:limit])
