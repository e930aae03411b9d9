"""Applying a batch to the session file."""

from __future__ import annotations

import re

from memtoad.diary.model import State
from memtoad.diary.read.session import parse_session, read_state
from memtoad.diary.read.starter import without_starter
from memtoad.diary.read.state_stamp import branch_named_in, stamp_for
from memtoad.diary.write.changes import Heads, Marker, SessionChanges
from memtoad.diary.write.notes import add_notes
from memtoad.diary.write.open_items import add_items, close_items
from memtoad.diary.write.report import Report
from memtoad.diary.write.session_file import SessionFile
from memtoad.diary.write.stamping import with_stamp
from memtoad.text import markdown
from memtoad.text.dates import today
from memtoad.text.lines import with_newline


def edit_session(
    text: str, changes: SessionChanges, report: Report, mark: Marker, heads: Heads
) -> str | None:
    """Return the file's new text, or None when the batch changes nothing in it."""
    before = parse_session(text)
    file = SessionFile.of(text, mark)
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
    add_notes(file, before.notes, changes.notes, report)
    still_open = close_items(file, before.open_items, changes.to_close, report)
    add_items(file, still_open, changes.to_open, report)
    if not file.changed:
        return None
    text = file.text(updated=today())
    state, _ = read_state(markdown.sections(without_starter(with_newline(text)))[1:])
    if not state and not current.branch:
        return text
    return with_stamp(text, stamp_for(current._replace(text=state)))


def _make_way(file: SessionFile, current: State, heads: Heads) -> None:
    """Move another branch's Current State to a section of its own, and drop dead branches'."""
    owner = current.branch or heads.usual
    moves = bool(current.text) and owner != heads.own
    for index in reversed(file.holding("branch_state")):
        branch = branch_named_in(file.heading(index))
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
