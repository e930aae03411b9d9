"""Dealing out the room among the parts of a briefing, and putting them together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memtoad.diary.model import KINDS, State
from memtoad.project import Project
from memtoad.recall.advertised import command_for
from memtoad.recall.briefing import mentions, progress, wording
from memtoad.recall.briefing.mentions import Mention
from memtoad.recall.briefing.names import name_list
from memtoad.recall.briefing.room import (
    BY_DATE,
    CHARACTERS_PER_TOKEN,
    DEFAULT_BUDGET,
    HOST_CAP,
    Item,
    Room,
    Verdict,
    line_cost,
    room_for,
    size,
)
from memtoad.recall.briefing.surroundings import look_around
from memtoad.recall.index import Index, with_index
from memtoad.recall.index.schema import Name, SessionSummary
from memtoad.text.lines import counted

# Shares of the room.
_LEAST_PROGRESS = 0.12  # for the state, notes and open items, however many names there are
_MOST_PROGRESS = 0.4
_ROOMY_PROGRESS = 0.75  # what their cuts are measured against, once all entries have had room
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
    in_parts: bool = False  # a long list of names is left to `NameList.pages`


class Briefing(NamedTuple):
    """The text, and an account of it."""

    text: str
    left_out: dict[str, int]  # by kind of item; an entry that is named is not left out
    verdicts: Sequence[Verdict] = ()  # only when an explanation was asked for
    named: Sequence[str] = ()  # the slugs of all the entries in the text
    in_full: Sequence[str] = ()  # of those whose statement and Why are there


def brief(project: Project, request: Request) -> Briefing:
    """Return a project's briefing."""
    return with_index(project, lambda index: compose(index, request))


def compose(index: Index, request: Request) -> Briefing:
    """Return the briefing from an open index."""
    limit = index.project.config.briefing_limit
    if request.budget:
        limit = request.budget * CHARACTERS_PER_TOKEN
    most = min(limit, HOST_CAP)
    usual = min(most, room_for(request.budget or DEFAULT_BUDGET))
    session = index.session()
    if not any(_totals(index, session).values()) and not index.total():
        places = index.unread_places()
        text = wording.unread(places) if places else wording.nothing_recorded(index.project)
        return Briefing(text[:most], {})

    if not request.with_state:
        session = session._replace(state="", newer_state=State())
    if not request.with_notes:
        session = session._replace(notes=[], note_count=0)
    totals = _totals(index, session)
    command = command_for(index.project)
    around = look_around(index, request.cwd)
    entries = mentions.candidates(index, around)
    # A small budget is spent on what is most relevant, and not on a list.
    names = None if request.budget and limit <= HOST_CAP else name_list(index, limit)
    listed = names.named() if names else []
    listing = names.text() if names else ""
    if names:
        most = usual = min(usual, limit - size(listing) - 1)
        numbers = {name.number for name in listed}
        entries = [entry for entry in entries if _is_needed_beside(entry, numbers)]
    header = _header(index, command, most, bool(entries or names))
    if names and request.in_parts and limit > HOST_CAP:
        header.append(wording.in_parts(command, len(names.pages())))
        listing = ""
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

    named = list(dict.fromkeys([*(entry.name for entry in entries if entry.included), *listed]))
    included = Counter([item.kind for item in items if item.included])
    included.update(name.kind for name in named)
    left_out = {kind: total - included[kind] for kind, total in totals.items()}
    body = progress.lines(items, titles) + mentions.lines(entries) + ([listing] if listing else [])
    text = "\n".join([*header, *body, wording.footer(index.project, left_out)])
    if size(text) > limit:
        text = f"Left out: {counted(sum(totals.values()), 'item')}. Raise --budget."[:most]
    return Briefing(
        text,
        left_out,
        verdicts=_verdicts(index, session, items, entries, listed) if request.explain else [],
        named=[name.slug for name in named],
        in_full=[entry.name.slug for entry in entries if entry.depth == "in full"],
    )


def _is_needed_beside(entry: Mention, listed: set[int]) -> bool:
    """Say whether an entry gets a mention although there is a list of names."""
    if entry.reason == mentions.PINNED:
        return True
    return entry.reason != BY_DATE and entry.name.number not in listed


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
        totals[kind] = index.count(kind)
    return totals


def _header(index: Index, command: str, room: int, has_entries: bool) -> list[str]:
    lines = wording.introduction(index.project)
    if has_entries and room < _SMALL_ROOM:
        lines = [wording.SHORT_INSTRUCTION.format(command=command)]
    elif has_entries:
        lines.append(wording.INSTRUCTION.format(command=command))
    if room >= _SMALL_ROOM:
        lines.append(wording.ON_CORRECTION.format(command=command))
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
    sure = int(most * mentions.SURE_PINS)
    names_fit = _cost(entries) <= room.left
    mentions.give_names(pins, room)
    if mentions.pins_cost(index, pins, sure) <= sure or not names_fit:
        held = min(sure, room.left)
        share = Room(held)
        mentions.give_fully(index, pins, share)
        room.take(held - share.left)
    mentions.give_names(entries, room)
    mentions.give_fully(index, pins, room)


def _verdicts(
    index: Index,
    session: SessionSummary,
    items: list[Item],
    entries: list[Mention],
    listed: list[Name],
) -> list[Verdict]:
    """Account for everything, including what never competed for a place."""
    verdicts = [item.verdict() for item in items] + [entry.verdict() for entry in entries]
    older_notes = session.note_count - progress.LATEST_NOTES
    if older_notes > 0:
        reason = "only three notes are weighed"
        verdicts.append(Verdict("note", f"{older_notes} more", False, reason))
    weighed = {entry.name.number for entry in entries}
    for name in listed:
        if name.number not in weighed:
            verdicts.append(Verdict(name.kind, name.slug, True, "in the list of names"))
            weighed.add(name.number)
    for listing in sorted(index.listings(), key=lambda listing: (listing.kind, listing.place)):
        if listing.number not in weighed:
            reason = "no room was left" if listing.status == "active" else listing.status
            verdicts.append(Verdict(listing.kind, listing.key, False, reason))
    return verdicts
