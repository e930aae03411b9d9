"""The part of the briefing that says where the work stands: state, arc, notes and open items."""

from __future__ import annotations

from memtoad.diary.model import Note
from memtoad.recall import in_turns
from memtoad.recall.briefing.room import (
    BY_DATE,
    FROM_BRANCH,
    NEARBY,
    Item,
    Room,
    clipped,
    line_cost,
)
from memtoad.recall.briefing.surroundings import Surroundings
from memtoad.recall.briefing.wording import age, newer_state_title
from memtoad.recall.index.schema import SessionSummary
from memtoad.text.lines import one_line

LATEST_NOTES = 3  # older ones rarely bear on today's work
_NAME_LENGTH = 50  # enough of a text to recognise it by
# The most of this part's room that one text may take, so that it cannot crowd out the rest.
_STATE_SHARE = 0.4
_NEWER_STATE_SHARE = 0.25  # beside the branch's own
_ARC_SHARE = 0.2
_NOTE_SHARE = 0.12
_OPEN_ITEM_SHARE = 0.1


def section_titles(session: SessionSummary) -> dict[str, str]:
    """Return the title for each kind of item, in the order of the sections."""
    return {
        "state": f"\n## Current state ({age(session.state_updated)})",
        "newer state": f"\n## {newer_state_title(session.newer_state)}",
        "arc": "\n## Arc",
        "note": "\n## Latest notes",
        "open item": "\n## Open items",
    }


def candidates(session: SessionSummary, arc: str, around: Surroundings, room: int) -> list[Item]:
    """Return the items, cut to suit `room`, in the order in which they get a place."""
    first = []
    if session.state:
        state = clipped(session.state, room * _STATE_SHARE)
        first.append(Item("state", "state", state, "always first"))
    if session.newer_state.text:
        share = _NEWER_STATE_SHARE if session.state else _STATE_SHARE
        state = clipped(session.newer_state.text, room * share)
        first.append(Item("newer state", "newer state", state, "the newest of any branch"))
    if arc:
        first.append(Item("arc", "arc", clipped(arc, room * _ARC_SHARE), "after the state"))

    ranked = sorted(session.notes, key=lambda note: not _is_nearby(note.text, around))
    # All work trees share the notes, and another branch's are about other work on the same files.
    ranked.sort(key=lambda note: _note_reason(note, around) != FROM_BRANCH)
    notes = [_note_item(note, around, room) for note in ranked[:LATEST_NOTES]]

    open_items = []
    for number, whole in enumerate(session.open_items, 1):
        reason = NEARBY if _is_nearby(whole, around) else "in the list's order"
        text = clipped(whole, room * _OPEN_ITEM_SHARE)
        open_items.append(Item("open item", text[:_NAME_LENGTH], f"{number}. {text}", reason))
    open_items.sort(key=lambda item: item.reason != NEARBY)

    return first + in_turns([notes, open_items])


def _note_reason(note: Note, around: Surroundings) -> str:
    if note.branch and note.branch == around.branch:
        return FROM_BRANCH
    if _is_nearby(note.text, around):
        return NEARBY
    return BY_DATE


def _note_item(note: Note, around: Surroundings, room: int) -> Item:
    name = one_line(note.text)[:_NAME_LENGTH]
    return Item("note", name, note_line(note, room * _NOTE_SHARE), _note_reason(note, around))


def note_line(note: Note, limit: float) -> str:
    """Return a note as a list item, with its text cut to a limit."""
    text = clipped(note.text, limit)
    return f"- {note.day.iso()}: {text}" if note.day else f"- {text}"


def _is_nearby(text: str, around: Surroundings) -> bool:
    return any(path in text for path in around.paths)


def include(items: list[Item], titles: dict[str, str], limit: int) -> int:
    """Include more items while they fit, and return the room that this took."""
    room = Room(limit)
    opened = {item.kind for item in items if item.included}
    for item in items:
        cost = item.cost
        if item.kind not in opened:
            cost += line_cost(titles[item.kind])
        if not item.included and room.take(cost):
            item.included = True
            opened.add(item.kind)
    return limit - room.left


def lengthen(items: list[Item], longer: list[Item], room: Room) -> None:
    """Give included items the line of their longer version, where there is room."""
    for item, version in zip(items, longer):
        if item.included and room.take(version.cost - item.cost):
            item.line = version.line


def lines(items: list[Item], titles: dict[str, str]) -> list[str]:
    """Return the included items under their titles."""
    found = []
    for kind, title in titles.items():
        chosen = [item.line for item in items if item.kind == kind and item.included]
        if chosen:
            found += [title, *chosen]
    return found
