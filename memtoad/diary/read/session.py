"""Reading the session file: its state, notes and open items."""

from __future__ import annotations

import re
import zlib
from typing import Literal

from memtoad.diary.model import Note, Session, State, own_and_newer
from memtoad.diary.read.starter import without_starter
from memtoad.text import markdown
from memtoad.text.dates import UNDATED, Date, read_date
from memtoad.text.lines import BOM, cut, newline_of, one_line, split_lines, with_newline

# What a section holds. `note` is a whole section for one sitting, as some teams write them.
Role = Literal["state", "branch_state", "items", "notes", "note"]
_NoteStyle = Literal["heading", "item", "paragraph"]

UPDATED = re.compile(r"^[*_]*last updated[*_: \t]+([^\r\n]*)", re.I | re.M)
ITEM = re.compile(rf" ?{markdown.LIST_MARKER}(?:[ \t]|(?=[\r\n])|$)")
_OUR_NOTE = re.compile(
    r"- \*\*(?P<date>\d{4}-\d\d(?:-\d\d)?)\*\*(?: on (?P<ticks>`+) ?(?P<branch>.+?) ?(?P=ticks))?:"
)
_ROLES: dict[Role, str] = {
    "state": r"current (?:state|status)\b",
    "branch_state": r"state on `.*` \(.*\)$",
    "items": r"open (?:items|questions|issues)\b",
    "notes": r"(?:(?:most )?recent|previous|past|earlier) (?:sessions|work)\b|session log",
    "note": r"(?:(?:most )?recent |previous |prior |last |latest )?session(?![\w.-])",
}
# A date further in than these belongs to the prose, and does not date a note.
_DATED_PARAGRAPH = 40
_DATED_NOTE = 200

# The line above the first section that dates Current State, since Last Updated moves with every
# note. Its comment is a checksum of the state that the date is about:
#     **State Updated**: 2026-03-02 on `main` <!-- memtoad:state 4f2a9c1b -->
STAMP = re.compile(r"^[*_]*state updated[*_]*:[^\r\n]*", re.I | re.M)
_ON_BRANCH = r" on (?P<ticks>`+) ?(?P<branch>.+?) ?(?P=ticks)(?!`)"
_CHECKSUM = r"<!-- memtoad:state (\w+) -->"


def parse_session(text: str, head: str = "") -> Session:
    """Read a session file, whichever headings it uses. With a `head`, the state is its own."""
    text = without_starter(with_newline(text.removeprefix(BOM)))
    notes: list[Note] = []
    items: list[str] = []
    states: list[State] = []
    preamble, *sections = markdown.sections(text)
    state, state_day = read_state(sections)
    for section in sections:
        heading, body = markdown.split_heading(markdown.without_gap(section))
        holds = role(heading)
        if holds == "notes":
            notes += map(read_note, note_pieces(body)[1:])
        elif holds == "note":
            notes.append(read_note(heading + body))
        elif holds == "branch_state":
            day = read_date(heading.rpartition("`")[2])
            states.append(State(markdown.plain(body), day, branch_named_in(heading)))
        elif holds == "items":
            items += [item_text(piece) for piece in item_pieces(body) if ITEM.match(piece)]
    latest = max([state_day, *(note.day for note in notes)])
    stated = UPDATED.search(markdown.mask(text))
    updated = read_date(stated[1] if stated else "") or latest
    state_updated = state_day or updated
    branch = ""
    if stamp := STAMP.search(markdown.mask(preamble)):
        state_updated = max(state_day, _stamped_day(stamp[0], state, updated))
        branch = branch_named_in(stamp[0])
    states.insert(0, State(state, state_updated, branch))
    own, newer = own_and_newer(states, head)
    return Session(updated, own.text, own.day, notes, items, states, newer)


def read_state(sections: list[str]) -> tuple[str, Date]:
    """Return the first state that is not empty, and the date in its heading."""
    state, day = "", UNDATED
    for section in sections:
        if not state and role(section) == "state":
            heading, body = markdown.split_heading(markdown.without_gap(section))
            state, day = markdown.plain(body), read_date(heading)
    return state, day


def role(section: str) -> Role | None:
    """Return what a section holds, going by its heading."""
    heading, _ = markdown.split_heading(section)
    title = re.sub(r"^[\W\d_]+", "", one_line(heading).lower())  # `## 2. 📌 Open items`
    for name, pattern in _ROLES.items():
        if re.match(pattern, title):
            return name
    return None


def note_pieces(body: str) -> list[str]:
    """Split a section's body into its leading blank lines and its notes."""
    starts = []
    style: _NoteStyle | None = None
    offset, after_blank = 0, True
    for line in split_lines(markdown.mask(body)):
        if new_style := _note_starting_at(line, style, after_blank):
            starts.append(offset)
            style = new_style
        offset += len(line)
        after_blank = not line.strip()
    return cut(body, starts)


def _note_starting_at(line: str, style: _NoteStyle | None, after_blank: bool) -> _NoteStyle | None:
    """Return the style of the note that `line` starts, given that of the note it may continue."""
    if line.startswith("### "):
        return "heading"
    if _OUR_NOTE.match(line):
        return "item"
    if style == "heading":  # all the text below a heading is one note
        return None
    if line[0] in " \t\r\n" or not markdown.without_gap(line):
        return None
    if style == "paragraph" and not read_date(line[:_DATED_PARAGRAPH]):
        return None  # a note in prose runs on until the next date
    if ITEM.match(line):
        return "item"
    return "paragraph" if after_blank else None


def item_pieces(body: str) -> list[str]:
    """Split a section's body into its leading blank lines, its list items and the text between."""
    subheading = r"#+ |\*\*[^\n]*\*\*:?[ \r]*$"
    paragraph = r"(?:\A\r?\n|\n[ \t]*\r?\n)(?=\S)"
    pattern = rf"(?m)^(?={ITEM.pattern}|{subheading})|{paragraph}"
    starts = {found.end() for found in re.finditer(pattern, markdown.mask(body))}
    return cut(body, sorted(starts))


def item_text(piece: str) -> str:
    """Return a list item without its marker and indentation."""
    found = ITEM.match(piece)
    marker = found[0] if found else ""
    text = with_newline(markdown.without_gap(piece)[len(marker) :])
    # Further lines are indented as far as the first one's text, or less when written by hand.
    indentation = r"\n " + " ?" * len(marker.rstrip())
    return markdown.plain(re.sub(indentation, "\n", text))


def read_note(piece: str) -> Note:
    """Read one note, in our format or a hand-written one."""
    ours = _OUR_NOTE.match(piece)
    if not ours:
        return _hand_written_note(piece)
    text = markdown.without_gap(with_newline(piece[ours.end() :]))
    tags = []
    if found := re.search(r"\n  \*\*Tags\*\*: (.*)$", text):
        text, tags = text[: found.start()], markdown.values(markdown.unmarked(found[1]))
    text = item_text(f"- {text.lstrip(' ')}")
    return Note(text, read_date(ours["date"]), ours["branch"] or "", tags)


def _hand_written_note(piece: str) -> Note:
    if ITEM.match(piece):
        text = item_text(piece)
    else:
        text = with_newline(markdown.without_gap(piece).lstrip("# "))
    first_line = text.partition("\n")[0]
    return Note(text, read_date(first_line[:_DATED_NOTE]))


def stamp_for(state: State) -> str:
    """Write the line that dates Current State."""
    when = state.day.iso() or "unknown"
    if state.branch:
        when += f" on {markdown.code_span(state.branch)}"
    return f"**State Updated**: {when} <!-- memtoad:state {_checksum(state.text)} -->"


def branch_named_in(line: str) -> str:
    """Return the branch that a stamp or a state's heading names, or nothing."""
    found = re.search(_ON_BRANCH, line)
    return found["branch"] if found else ""


def _stamped_day(stamp: str, state: str, updated: Date) -> Date:
    """Return the date of `state`, in a file whose Last Updated is `updated`."""
    day = read_date(re.sub(_ON_BRANCH, "", stamp))
    recorded = re.search(_CHECKSUM, stamp)
    if recorded and recorded[1] != _checksum(state):
        # Every save renews the checksum, so this edit by hand came after the last one.
        return max(day, updated)
    return day


def _checksum(state: str) -> str:
    """Only the words count, so that a formatter does not make the state look new."""
    words = re.findall(r"[^\W_]+", state)
    return f"{zlib.crc32(' '.join(words).encode()):08x}"


def stamp_in(text: str) -> str:
    """Return a file's State Updated line, or nothing."""
    found = STAMP.search(_masked_preamble(text))
    return found[0] if found else ""


def with_stamp(text: str, stamp: str) -> str:
    """Replace the State Updated line, or add it below Last Updated."""
    preamble = _masked_preamble(text)
    if old := STAMP.search(preamble):
        return text[: old.start()] + stamp + text[old.end() :]
    gap = newline_of(text) * 2
    place = len(preamble.rstrip("\r\n"))
    if updated := UPDATED.search(preamble):
        place = updated.end()
    if not place:
        return stamp + gap + text
    return text[:place] + gap + stamp + text[place:]


def without_stamp(text: str) -> str:
    """Take out what `with_stamp` adds."""
    found = STAMP.search(_masked_preamble(text))
    if not found:
        return text
    above = re.sub(r"(?:\r?\n){1,2}\Z", "", text[: found.start()])
    below = text[found.end() :]
    return above + below if above else below.lstrip("\r\n")


def _masked_preamble(text: str) -> str:
    return markdown.mask(markdown.sections(text)[0])
