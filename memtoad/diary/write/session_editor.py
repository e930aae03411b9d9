"""Applying a batch to the session file."""

from __future__ import annotations

import re

from memtoad.diary.read.session import parse_session, read_state
from memtoad.diary.read.starter import without_starter
from memtoad.diary.read.state_stamp import stamp_for
from memtoad.diary.write.changes import Marker, SessionChanges
from memtoad.diary.write.notes import add_notes
from memtoad.diary.write.open_items import add_items, close_items
from memtoad.diary.write.report import Report
from memtoad.diary.write.session_file import SessionFile
from memtoad.diary.write.stamping import with_stamp
from memtoad.text import markdown
from memtoad.text.dates import today
from memtoad.text.lines import with_newline


def edit_session(text: str, changes: SessionChanges, report: Report, mark: Marker) -> str | None:
    """Return the file's new text, or None when the batch changes nothing in it."""
    before = parse_session(text)
    file = SessionFile.of(text, mark)
    state_updated = before.state_updated
    if changes.state is not None:
        if with_newline(changes.state).strip() != before.state:
            _set_state(file, changes.state)
        if file.changed:
            state_updated = today()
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
    if not state:
        return text
    return with_stamp(text, stamp_for(state, state_updated))


def _set_state(file: SessionFile, state: str) -> None:
    index = file.section_for("state")
    old = file.body(index)
    gap = file.newline * 2
    body = gap + file.stored(markdown.escape(state))
    if below := re.search(r"(?m)^#+ ", markdown.mask(old)):  # a part with its own heading stays
        body += gap + old[below.start() :]
    file.set_body(index, body)
