"""Applying a batch to the session file."""

from __future__ import annotations

import re
from collections.abc import Callable

from memtoad.diary.model import Note
from memtoad.diary.read import session
from memtoad.diary.read.session import ITEM
from memtoad.diary.read.starter import without_starter
from memtoad.diary.write import compose
from memtoad.diary.write.batch import Batch
from memtoad.diary.write.identity import normalised
from memtoad.diary.write.report import Report
from memtoad.errors import MemtoadError
from memtoad.text import dates, markdown
from memtoad.text.lines import blank_line_after, newline_of, one_line, with_newline
from memtoad.text.secrets import mark_secrets

FIELDS = ("state", "note", "notes", "open_items", "close_items")
BLANK = "# Session Context\n\n## Current State\n\n## Most Recent Sessions\n\n## Open Items\n"
_HEADINGS = {"state": "Current State", "notes": "Most Recent Sessions", "items": "Open Items"}
_FOLLOWERS = {"state": ("notes", "note", "items"), "notes": ("note", "items"), "items": ()}


class SessionEditor:
    """Collects changes to the session file, and writes nothing."""

    def __init__(self, text: str, report: Report, *, allow_secrets: bool = False) -> None:
        self._report = report
        self._allow_secrets = allow_secrets
        self._newline = newline_of(text)
        self._before = session.parse_session(text)
        self._sections = markdown.sections(without_starter(text))
        self._changed = False

    def apply(self, batch: Batch, branch: str) -> str | None:
        """Return the file's new text, or None when the batch changes nothing in it."""
        if "state" in batch:
            self._set_state(batch["state"])
        notes = {"note": Note(batch["note"], dates.today(), branch)} if "note" in batch else {}
        for index, fields in enumerate(batch.get("notes", ())):
            day = dates.read_date(fields["date"]) if "date" in fields else dates.today()
            source = fields.get("branch", "" if "date" in fields else branch)
            notes[f"notes[{index}]"] = Note(fields["text"], day, source, fields.get("tags", []))
        self._add_notes(notes)
        closed = self._close_items(batch.get("close_items", []))
        self._add_items(batch.get("open_items", []), closed)
        return self._dated("".join(self._sections)) if self._changed else None

    def _set_state(self, state: str) -> None:
        written = self._newline * 2 + self._written(markdown.escape(state))

        def replaced(body: str) -> str:
            below = re.search(r"(?m)^#+ ", markdown.mask(body))  # a part with its own heading stays
            return written + (self._newline * 2 + body[below.start() :] if below else "")

        sections, changed = list(self._sections), self._changed
        self._edit("state", replaced)
        if self._sections == sections or with_newline(state).strip() == self._before.state:
            self._sections, self._changed = sections, changed
            self._report.record("state", "state", "skipped", "unchanged")
        else:
            self._report.record("state", "state", "updated")

    def _add_notes(self, notes: dict[str, Note]) -> None:
        known = {_note_identity(note) for note in self._before.notes}
        fresh = []
        for at, note in notes.items():
            name = f"note: {one_line(note.text, 60)}"
            if _note_identity(note) in known:
                self._report.record(at, name, "skipped", "already recorded")
            else:
                known.add(_note_identity(note))
                fresh.append(note)
                self._report.record(at, name, "added")
        if fresh:
            self._edit("notes", lambda body: self._with_notes(body, fresh))

    def _with_notes(self, body: str, notes: list[Note]) -> str:
        """Put each note above the first one that is not newer; the others keep their order."""
        lead, *old = session.note_pieces(body)
        waiting = sorted(notes, key=lambda note: note.day)
        pieces = [lead if old else self._newline * 2]
        gap = self._newline * 2
        for piece in old:
            day = min(session.read_note(piece).day, dates.today()) if waiting else dates.UNDATED
            while waiting and waiting[-1].day >= day:
                pieces.append(self._note_text(waiting.pop()) + gap)
            pieces.append(piece)
        older = gap.join(self._note_text(note) for note in reversed(waiting))
        return "".join(pieces) + (gap if old and older else "") + older

    def _note_text(self, note: Note) -> str:
        branch = f" on {markdown.code_span(note.branch)}" if note.branch else ""
        text = markdown.escape(note.text)
        if note.tags:
            text += f"\n**Tags**: {compose.tag_list(note.tags)}"
        return self._written(markdown.hang(f"- **{note.day.iso()}**{branch}:", text, 2))

    def _close_items(self, names: list[str]) -> set[int]:
        items = [normalised(item) for item in self._before.open_items]
        closed: set[int] = set()
        for index, name in enumerate(names):
            at = f"close_items[{index}]"
            number = _find_item(items, name, at)
            if number is not None and name.strip().isdecimal():
                self._require_number(number, at)
            if number is None:
                shown = f"open item: {one_line(name, 60)}"
                self._report.record(at, shown, "skipped", "no open item says this")
            else:
                closed.add(number)
                shown = f"open item: {one_line(self._before.open_items[number], 60)}"
                self._report.record(at, shown, "updated", "closed")
        if closed:
            self._remove_items(closed)
        return closed

    def _require_number(self, index: int, at: str) -> None:
        """A list numbered by hand may show other numbers than `status` does."""
        lists = (section for section in self._sections[1:] if session.role(section) == "items")
        bodies = (markdown.split_heading(section)[1] for section in lists)
        markers = [
            m[0].strip(" .)\t")
            for b in bodies
            for p in session.item_pieces(b)
            if (m := ITEM.match(p))
        ]
        if markers[index].isdecimal() and markers[index] != str(index + 1):
            raise MemtoadError(
                "ambiguous",
                f"{at}: the open items are not numbered in order. Give the item's text.",
            )

    def _remove_items(self, closed: set[int]) -> None:
        numbers = iter(range(len(self._before.open_items)))

        def without(body: str) -> str:
            kept: list[str] = []
            for piece in session.item_pieces(body):
                if not ITEM.match(piece) or next(numbers) not in closed:
                    kept.append(piece)
                elif len(gap := markdown.split_gap(piece)[1]) > len(self._newline):
                    kept[-1] = markdown.split_gap(kept[-1])[0] + gap  # it ended a group
            return markdown.split_gap("".join(renumbered(kept)))[0]

        for index, section in enumerate(self._sections):
            if index and session.role(section) == "items":
                self._edit_section(index, without)

    def _add_items(self, texts: list[str], closed: set[int]) -> None:
        known = {normalised(t) for i, t in enumerate(self._before.open_items) if i not in closed}
        fresh = []
        for index, text in enumerate(texts):
            at, name = f"open_items[{index}]", f"open item: {one_line(text, 60)}"
            if normalised(text) in known:
                self._report.record(at, name, "skipped", "already open")
            else:
                known.add(normalised(text))
                fresh.append(text)
                self._report.record(at, name, "added")
        if fresh:
            self._edit("items", lambda body: self._with_items(body, fresh))

    def _with_items(self, body: str, texts: list[str]) -> str:
        last = ITEM.match(session.item_pieces(body)[-1])
        marker = last[0].strip() if last else "0."
        lines = []
        for step, text in enumerate(texts, 1):
            lead = f"{int(marker[:-1]) + step}{marker[-1]}" if marker[0].isdigit() else marker
            lines.append(markdown.hang(lead, markdown.escape(text), len(lead) + 1))
        return body + self._written(("\n" if last else "\n\n") + "\n".join(lines))

    def _written(self, text: str) -> str:
        marked = mark_secrets(text) if self._allow_secrets else text
        return with_newline(marked, self._newline)

    def _edit(self, role: str, change: Callable[[str], str]) -> None:
        roles = ["", *map(session.role, self._sections[1:])]
        if role in roles:
            self._edit_section(roles.index(role), change)
            return
        later = [i for i, other in enumerate(roles) if other in _FOLLOWERS[role]]
        index = later[0] if later else len(roles)
        above = self._sections[index - 1]
        self._sections[index - 1] += blank_line_after(above, self._newline)
        self._sections.insert(index, f"## {_HEADINGS[role]}{self._newline * (2 if later else 1)}")
        self._edit_section(index, change)

    def _edit_section(self, index: int, change: Callable[[str], str]) -> None:
        content, gap = markdown.split_gap(self._sections[index])
        heading, body = markdown.split_heading(content)
        self._sections[index] = heading + change(body) + (gap or self._newline)
        self._changed = True

    def _dated(self, text: str) -> str:
        today = dates.today().iso()
        found = session.UPDATED.search(markdown.mask(text))
        if found:
            date = dates.find_date(found[1])
            start, end = date.span() if date else (0, len(found[1]))
            return text[: found.start(1) + start] + today + text[found.start(1) + end :]
        preamble = self._sections[0]
        line = blank_line_after(preamble, self._newline) + f"**Last Updated**: {today}"
        return preamble + line + self._newline * 2 + text[len(preamble) :]


def renumbered(pieces: list[str]) -> list[str]:
    """Count each run of numbered items from 1."""
    number, result = 0, []
    for piece in pieces:
        found = re.match(r"( ?)\d+(?=[.)](?:\s|$))", piece)
        number = number + 1 if found else 0
        result.append(f"{found[1]}{number}{piece[found.end() :]}" if found else piece)
    return result


def _note_identity(note: Note) -> tuple[object, ...]:
    return note.day, note.branch, normalised(note.text), *sorted(set(map(normalised, note.tags)))


def _find_item(items: list[str], name: str, at: str) -> int | None:
    wanted = normalised(name)
    if wanted in items:
        return items.index(wanted)
    if re.fullmatch(r"[0-9]{1,9}", wanted):
        return int(wanted) - 1 if 0 < int(wanted) <= len(items) else None
    part = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    holders = [number for number, item in enumerate(items) if wanted and part.search(item)]
    if len(holders) > 1:
        raise MemtoadError(
            "ambiguous", f"{at} matches {len(holders)} open items. Quote more of the one you mean."
        )
    return holders[0] if holders else None
