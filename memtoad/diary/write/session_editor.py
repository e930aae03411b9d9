"""Applying a batch to the session file: its state, notes and open items."""

from __future__ import annotations

import itertools
import re

from memtoad.diary.model import Note, State
from memtoad.diary.read import session
from memtoad.diary.read.starter import without_starter
from memtoad.diary.write.changes import Heads, Marker, SaveReport, SessionChanges
from memtoad.diary.write.compose import tag_list
from memtoad.diary.write.identity import normalised
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import Date, find_date, today
from memtoad.text.lines import blank_line_after, newline_of, one_line, with_newline

BLANK = "# Session Context\n\n## Current State\n\n## Most Recent Sessions\n\n## Open Items\n"

# A section that is missing is made above the first of those that follow its role here.
_ORDER: tuple[session.Role, ...] = ("state", "notes", "note", "items")
_HEADINGS = {"state": "Current State", "notes": "Most Recent Sessions", "items": "Open Items"}

_EXCERPT = 60  # characters, so that a result fits one line of a terminal
_NUMBER = r"[0-9]{1,9}"  # markdown allows a list nine digits
_NUMBERED = re.compile(r"(?P<indent> ?)\d+(?=[.)](?:\s|$))")


class SessionFile:
    """Sections go by their index. The preamble is 0, and has no heading."""

    def __init__(self, text: str, mark: Marker) -> None:
        self.newline = newline_of(text)
        self.changed = False
        self._sections = markdown.sections(without_starter(text))
        self._mark = mark

    def stored(self, text: str) -> str:
        """Return new text as this file has to hold it."""
        return with_newline(self._mark(text), self.newline)

    def holding(self, *roles: session.Role) -> list[int]:
        """Return the sections that have one of the roles."""
        indexes = range(1, len(self._sections))
        return [index for index in indexes if session.role(self._sections[index]) in roles]

    def section_for(self, role: session.Role) -> int:
        """Return the section that takes new text, which is made if there is none."""
        if present := self.holding(role):
            return present[0]
        followers = _ORDER[_ORDER.index(role) + 1 :]
        index = min(self.holding(*followers), default=len(self._sections))
        self.insert(index, f"## {_HEADINGS[role]}")
        return index

    def insert(self, index: int, section: str) -> None:
        """Add a section, which has no line ending of its own yet."""
        section += self.newline * (2 if index < len(self._sections) else 1)
        self._sections[index - 1] += blank_line_after(self._sections[index - 1], self.newline)
        self._sections.insert(index, section)

    def remove(self, index: int) -> None:
        """Take a section out."""
        del self._sections[index]
        self.changed = True

    def heading(self, index: int) -> str:
        """Return a section's heading."""
        return markdown.split_heading(self._sections[index])[0]

    def body(self, index: int) -> str:
        """Return a section from its heading's line ending on, without the gap that follows it."""
        _, body = markdown.split_heading(markdown.without_gap(self._sections[index]))
        return body

    def set_body(self, index: int, body: str) -> None:
        """Replace what `body` returns."""
        content, gap = markdown.split_gap(self._sections[index])
        heading, _ = markdown.split_heading(content)
        section = heading + body + (gap or self.newline)
        if section != self._sections[index]:
            self._sections[index] = section
            self.changed = True

    def text(self) -> str:
        """Return the whole file, with today as its Last Updated."""
        text = "".join(self._sections)
        line = session.UPDATED.search(markdown.mask(text))
        if not line:
            preamble, *sections = self._sections
            gap = blank_line_after(preamble, self.newline)
            stamp = f"**Last Updated**: {today().iso()}{self.newline * 2}"
            return preamble + gap + stamp + "".join(sections)
        start, end = line.span(1)
        if date := find_date(line[1]):  # a remark beside the date stays
            end = start + date.end()
            start += date.start()
        return text[:start] + today().iso() + text[end:]


def edit_session(
    text: str, changes: SessionChanges, report: SaveReport, mark: Marker, heads: Heads
) -> str | None:
    """Return the file's new text, or None when the batch changes nothing in it."""
    before = session.parse_session(text)
    file = SessionFile(text, mark)
    current = before.states[0]
    if changes.state is not None:
        if heads.own:
            _make_way(file, current, heads)
        if with_newline(changes.state.text).strip() != before.state:
            _set_state(file, changes.state.text)
        if file.changed:
            current = changes.state._replace(branch=heads.own)
            report.record("state", "state", "updated")
        else:
            report.record("state", "state", "skipped", "unchanged")
    _add_notes(file, before.notes, changes.notes, report)
    still_open = _close_items(file, before.open_items, changes.to_close, report)
    _add_items(file, still_open, changes.to_open, report)
    if not file.changed:
        return None
    text = file.text()
    state, _ = session.read_state(markdown.sections(without_starter(with_newline(text)))[1:])
    if not state and not current.branch:
        return text
    return session.with_stamp(text, session.stamp_for(current._replace(text=state)))


def _make_way(file: SessionFile, current: State, heads: Heads) -> None:
    """Move another branch's Current State to a section of its own, and drop dead branches'."""
    owner = current.branch or heads.usual
    moves = bool(current.text) and owner != heads.own
    for index in reversed(file.holding("branch_state")):
        branch = session.branch_named_in(file.heading(index))
        if branch == heads.own or branch not in heads.alive or (moves and branch == owner):
            file.remove(index)
    if not moves:
        return
    file.changed = True  # even the same words are now another branch's
    index = file.section_for("state")
    text, _ = _split_state(file.body(index))
    if owner in heads.alive and text.strip():
        heading = f"## State on {markdown.code_span(owner)} ({current.day.iso() or 'undated'})"
        file.insert(index + 1, heading + text.rstrip())


def _split_state(body: str) -> tuple[str, str]:
    """Part the state from what has its own heading below it, which no save replaces."""
    below = re.search(r"(?m)^#+ ", markdown.mask(body))
    return (body[: below.start()], body[below.start() :]) if below else (body, "")


def _set_state(file: SessionFile, state: str) -> None:
    index = file.section_for("state")
    _, below = _split_state(file.body(index))
    gap = file.newline * 2
    body = gap + file.stored(markdown.escape(state))
    file.set_body(index, body + gap + below if below else body)


def _add_notes(
    file: SessionFile, recorded: list[Note], wanted: dict[str, Note], report: SaveReport
) -> None:
    """Add the notes that are not yet recorded."""
    days = {note.day for note in wanted.values()}  # only a note of the same day can be repeated
    known = {_identity(note) for note in recorded if note.day in days}
    fresh = []
    for at, note in wanted.items():
        name = f"note: {one_line(note.text, _EXCERPT)}"
        if _identity(note) in known:
            report.record(at, name, "skipped", "already recorded")
        else:
            known.add(_identity(note))
            fresh.append(note)
            report.record(at, name, "added")
    if fresh:
        _insert(file, fresh)


def _identity(note: Note) -> tuple[Date, str, str, frozenset[str]]:
    return note.day, note.branch, normalised(note.text), frozenset(map(normalised, note.tags))


def _insert(file: SessionFile, notes: list[Note]) -> None:
    """Put each note above the first one that is not newer; the others keep their order."""
    index = file.section_for("notes")
    lead, *old = session.note_pieces(file.body(index))
    gap = file.newline * 2
    waiting = sorted(notes, key=lambda note: note.day)  # the newest is last, and goes in first
    pieces = [lead] if old else []
    for piece in old:
        while waiting and waiting[-1].day >= _day_of(piece):
            pieces.append(file.stored(note_markdown(waiting.pop())) + gap)
        pieces.append(piece)
    for note in reversed(waiting):
        pieces.append(gap + file.stored(note_markdown(note)))
    file.set_body(index, "".join(pieces))


def _day_of(piece: str) -> Date:
    """A date in the future is a slip, and must not keep its note above all new ones."""
    return min(session.read_note(piece).day, today())


def note_markdown(note: Note) -> str:
    """Return a note as the session file holds it."""
    lead = f"- **{note.day.iso()}**"
    if note.branch:
        lead += f" on {markdown.code_span(note.branch)}"
    text = markdown.escape(note.text)
    if note.tags:
        text += f"\n**Tags**: {tag_list(note.tags)}"
    return markdown.hang(f"{lead}:", text, indent=len("- "))


def _close_items(
    file: SessionFile, items: list[str], wanted: dict[str, str], report: SaveReport
) -> list[str]:
    """Remove the items that `wanted` names, and return those that stay open."""
    comparable = [normalised(item) for item in items]
    closed = set()
    for at, name in wanted.items():
        position = _find(comparable, name, at)
        if position is None:
            report.record(at, _shown(name), "skipped", "no open item says this")
            continue
        if name.strip().isdecimal():
            _require_numbered_in_order(file, position, at)
        closed.add(position)
        report.record(at, _shown(items[position]), "updated", "closed")
    if closed:
        _remove(file, closed)
    return [item for position, item in enumerate(items) if position not in closed]


def _add_items(
    file: SessionFile, items: list[str], wanted: dict[str, str], report: SaveReport
) -> None:
    """Append the items that are not yet open."""
    known = {normalised(item) for item in items}
    fresh = []
    for at, text in wanted.items():
        if normalised(text) in known:
            report.record(at, _shown(text), "skipped", "already open")
        else:
            known.add(normalised(text))
            fresh.append(text)
            report.record(at, _shown(text), "added")
    if fresh:
        _append(file, fresh)


def renumbered(pieces: list[str]) -> list[str]:
    """Count each run of numbered items from 1."""
    result = []
    number = 0
    for piece in pieces:
        if found := _NUMBERED.match(piece):
            number += 1
            result.append(f"{found['indent']}{number}{piece[found.end() :]}")
        else:
            number = 0
            result.append(piece)
    return result


def _shown(text: str) -> str:
    return f"open item: {one_line(text, _EXCERPT)}"


def _find(items: list[str], name: str, at: str) -> int | None:
    """Return the position of the item that has this text, this number or these words."""
    wanted = normalised(name)
    if wanted in items:
        return items.index(wanted)
    if not wanted:
        return None
    if re.fullmatch(_NUMBER, wanted):
        return int(wanted) - 1 if 1 <= int(wanted) <= len(items) else None
    whole_words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    holders = [position for position, item in enumerate(items) if whole_words.search(item)]
    if len(holders) > 1:
        raise MemtoadError(
            "ambiguous", f"{at} matches {len(holders)} open items. Quote more of the one you mean."
        )
    return next(iter(holders), None)


def _require_numbered_in_order(file: SessionFile, position: int, at: str) -> None:
    """A list numbered by hand may show other numbers than `status` does."""
    markers = []
    for index in file.holding("items"):
        for piece in session.item_pieces(file.body(index)):
            if marker := session.ITEM.match(piece):
                markers.append(marker[0].strip(" .)\t"))
    if markers[position].isdecimal() and markers[position] != str(position + 1):
        raise MemtoadError(
            "ambiguous", f"{at}: the open items are not numbered in order. Give the item's text."
        )


def _remove(file: SessionFile, closed: set[int]) -> None:
    positions = itertools.count()  # they run on through all the sections of open items
    for index in file.holding("items"):
        kept = []
        for piece in session.item_pieces(file.body(index)):
            _, gap = markdown.split_gap(piece)
            if not session.ITEM.match(piece) or next(positions) not in closed:
                kept.append(piece)
            elif len(gap) > len(file.newline):  # it ended a group, so the one before it now does
                kept[-1] = markdown.without_gap(kept[-1]) + gap
        file.set_body(index, markdown.without_gap("".join(renumbered(kept))))


def _append(file: SessionFile, texts: list[str]) -> None:
    """Continue the list that ends the section, in its style, or start a numbered one."""
    index = file.section_for("items")
    body = file.body(index)
    if last := session.ITEM.match(session.item_pieces(body)[-1]):
        marker = _marker_after(last[0].strip())
        added = ""
    else:
        marker = "1."
        added = "\n"
    for text in texts:
        added += "\n" + markdown.hang(marker, markdown.escape(text), indent=len(f"{marker} "))
        marker = _marker_after(marker)
    file.set_body(index, body + file.stored(added))


def _marker_after(marker: str) -> str:
    if not marker[0].isdigit():
        return marker
    return f"{int(marker[:-1]) + 1}{marker[-1]}"
