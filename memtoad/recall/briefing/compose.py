"""Dealing out the room among the parts of a briefing, and putting them together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memtoad.diary.model import KINDS, State
from memtoad.project import Project
from memtoad.recall.advertised import command_for
from memtoad.recall.briefing import mentions, progress, wording
from memtoad.recall.briefing.items import Item, Verdict
from memtoad.recall.briefing.mentions import Mention
from memtoad.recall.briefing.room import DEFAULT_BUDGET, HOST_CAP, Room, line_cost, room_for, size
from memtoad.recall.briefing.surroundings import look_around
from memtoad.recall.index import Index, with_index
from memtoad.recall.index.schema import SessionSummary

# Shares of the room.
_LEAST_PROGRESS = 0.12  # for the state, notes and open items, however many names there are
_MOST_PROGRESS = 0.4
_ROOMY_PROGRESS = 0.75  # what their cuts are measured against, once all entries have had room
_SURE_PINS = 0.25  # pinned entries that need no more than this are in full, whatever else is cut
_LONGEST_STATEMENT = 0.25  # a longer one would cost many others their place

_STATE_ROOM = 150  # for the shortest cut of the state, with its title
_SMALL_ROOM = 1200  # below this, the whole instruction would leave little to apply it to


class Request(NamedTuple):
    """Whom a briefing is for."""

    cwd: str
    budget: int | None = None  # in tokens. Without one, the room grows to name every entry.
    explain: bool = False
    with_state: bool = True
    with_notes: bool = True


class Briefing(NamedTuple):
    """The text, and an account of it."""

    text: str
    left_out: dict[str, int]  # by kind of item; an entry that is named is not left out
    verdicts: Sequence[Verdict] = ()  # only when an explanation was asked for
    named: Sequence[str] = ()  # the slugs of all the entries in the text
    in_full: Sequence[str] = ()  # of those whose statement and Why are there

    @property
    def lacks_names(self) -> bool:
        """Whether some active entry is not even named."""
        return any(self.left_out.get(kind) for kind in KINDS)


def brief(project: Project, request: Request) -> Briefing:
    """Return a project's briefing."""
    return with_index(project, lambda index: compose(index, request))


def compose(index: Index, request: Request) -> Briefing:
    """Return the briefing from an open index."""
    usual = room_for(request.budget or DEFAULT_BUDGET)
    most = usual if request.budget else HOST_CAP
    summary = index.session()
    if not any(_totals(index, summary).values()) and not index.total():
        places = index.unread_places()
        text = wording.unread(places) if places else wording.nothing_recorded(index.project)
        return Briefing(text[:most], {})

    session = _wanted_part(summary, request)
    totals = _totals(index, session)
    command = command_for(index.project)
    around = look_around(index, request.cwd)
    entries = mentions.candidates(index, around)
    header = _header(index, command, most, bool(entries))
    frame = line_cost(*header, wording.footer(index.project, totals)) + mentions.frame_cost(entries)
    room = Room(most - frame)

    # The state and notes give way to the names and the pinned entries, down to a least share.
    spare = room.left - _cost(entries) - mentions.pins_cost(index, entries, most)
    share = int(min(max(spare, most * _LEAST_PROGRESS), usual * _MOST_PROGRESS))
    share = max(share, _STATE_ROOM)
    titles = progress.section_titles(session)
    items = progress.candidates(session, index.arc(), around, share)
    room.take(progress.include(items, titles, min(share, room.left)))

    _place_entries(index, entries, room, most)
    room.left -= most - usual  # only names, pins and stale marks are worth more than the usual room
    mentions.give_statements(index, entries, room, int(usual * _LONGEST_STATEMENT))
    mentions.mark_stale(index, entries, room, overdraft=most - usual)
    room.take(progress.include(items, titles, room.left))
    longer = progress.candidates(session, index.arc(), around, int(usual * _ROOMY_PROGRESS))
    progress.lengthen(items, longer, room)

    left_out = _left_out(totals, items, entries)
    body = progress.lines(items, titles) + mentions.lines(entries)
    text = "\n".join([*header, *body, wording.footer(index.project, left_out)])
    if size(text) > most:
        text = f"Left out: all {sum(totals.values())} items. Raise --budget."[:most]
    return Briefing(
        text,
        left_out,
        verdicts=_verdicts(index, session, items, entries) if request.explain else [],
        named=[entry.name.slug for entry in entries if entry.included],
        in_full=[entry.name.slug for entry in entries if entry.depth == "in full"],
    )


def _wanted_part(session: SessionSummary, request: Request) -> SessionSummary:
    if not request.with_state:
        session = session._replace(state="", newer_state=State())
    if not request.with_notes:
        session = session._replace(notes=[], note_count=0)
    return session


def _totals(index: Index, session: SessionSummary) -> dict[str, int]:
    totals = {
        "state": 1 if session.state else 0,
        "note": session.note_count,
        "open item": session.open_item_count,
    }
    if session.newer_state.text:
        totals["newer state"] = 1
    if index.arc():
        totals["arc"] = 1
    for kind in KINDS:
        totals[kind] = index.count(kind).active
    return totals


def _header(index: Index, command: str, room: int, has_entries: bool) -> list[str]:
    lines = wording.introduction(index.project)
    if has_entries and room < _SMALL_ROOM:
        lines = [wording.short_instruction(command)]
    elif has_entries:
        lines.append(wording.instruction(command))
    if index.has_conflicts():
        lines.append(wording.CONFLICTS)
    if places := index.unread_places():
        lines.append(wording.unread(places))
    return lines


def _cost(entries: list[Mention]) -> int:
    return sum(entry.cost for entry in entries)


def _place_entries(index: Index, entries: list[Mention], room: Room, most: int) -> None:
    """Name the entries, and give the pinned ones as fully as the names allow."""
    pins = mentions.pinned(entries)
    sure = int(most * _SURE_PINS)
    names_fit = _cost(entries) <= room.left
    mentions.give_names(pins, room)
    if mentions.pins_cost(index, pins, sure) <= sure or not names_fit:
        held = min(sure, room.left)
        share = Room(held)
        mentions.give_fully(index, pins, share)
        room.take(held - share.left)
    mentions.give_names(entries, room)
    mentions.give_fully(index, pins, room)


def _left_out(totals: dict[str, int], items: list[Item], entries: list[Mention]) -> dict[str, int]:
    included = Counter(item.kind for item in items if item.included)
    included.update(entry.name.kind for entry in entries if entry.included)
    return {kind: total - included[kind] for kind, total in totals.items()}


def _verdicts(
    index: Index, session: SessionSummary, items: list[Item], entries: list[Mention]
) -> list[Verdict]:
    """Account for everything, including what never competed for a place."""
    verdicts = [item.verdict() for item in items] + [entry.verdict() for entry in entries]
    older_notes = session.note_count - progress.LATEST_NOTES
    if older_notes > 0:
        reason = "only three notes are weighed"
        verdicts.append(Verdict("note", f"{older_notes} more", False, reason))
    weighed = {entry.name.number for entry in entries}
    for listing in sorted(index.listings(), key=lambda listing: (listing.kind, listing.place)):
        if listing.number in weighed:
            continue
        reason = listing.status
        if listing.status == "active":
            reason = "older than those that were weighed"
        verdicts.append(Verdict(listing.kind, listing.key, False, reason))
    return verdicts
