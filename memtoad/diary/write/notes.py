"""Adding notes to the session file."""

from __future__ import annotations

from memtoad.diary.model import Note
from memtoad.diary.read import session
from memtoad.diary.write.changes import NewNote
from memtoad.diary.write.compose import tag_list
from memtoad.diary.write.identity import normalised
from memtoad.diary.write.report import Report, excerpt
from memtoad.diary.write.session_file import SessionFile
from memtoad.text import markdown
from memtoad.text.dates import Date, today


def add_notes(
    file: SessionFile, recorded: list[Note], wanted: list[NewNote], report: Report
) -> None:
    """Add the notes that are not yet recorded."""
    days = {note.day for _, note in wanted}  # only a note of the same day can be repeated
    known = {_identity(note) for note in recorded if note.day in days}
    fresh = []
    for at, note in wanted:
        name = f"note: {excerpt(note.text)}"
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
