"""Reading the session file: its state, notes and open items."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from memtoad.diary import dates, markdown

UPDATED = re.compile(r"^\ufeff?[*_]*last updated[*_: \t]+([^\r\n]*)", re.I | re.M)
ITEM = re.compile(rf" ?{markdown.LIST_MARKER}(?:[ \t]|(?=[\r\n])|$)")
_OUR_NOTE = re.compile(r"- \*\*(\d{4}-\d\d(?:-\d\d)?)\*\*(?: on (`+) ?(.+?) ?\2)?:")
# Our own placeholders, and the bracketed prompts of the original Memtoad's starters.
_PLACEHOLDER = re.compile(
    r"^(?:_(?:No|Nothing) [\w ]+ yet\.(?: Run /bootstrap[\w ]*\.)?_"
    r"|\[(?:One paragraph|Entries added|Deferred work)[^\[\]]+\])[ \t]*(?:(?:\r?\n){1,2}|\Z)",
    re.M,
)
_ROLES = {
    "state": r"current (?:state|status)\b",
    "items": r"open (?:items|questions|issues)\b",
    "notes": r"(?:(?:most )?recent|previous|past|earlier) (?:sessions|work)\b|session log",
    "note": r"(?:(?:most )?recent |previous |prior |last |latest )?session(?![\w.-])",
}


@dataclass(frozen=True)
class Note:
    """What one sitting did, and why. `day` is YYYYMMDD, or 0."""

    text: str
    day: int = 0
    branch: str = ""
    tags: list[str] = field(default_factory=list)


@dataclass
class Session:
    """The session file's content. Placeholders read as nothing."""

    updated: int = 0
    state: str = ""
    notes: list[Note] = field(default_factory=list)
    open_items: list[str] = field(default_factory=list)


def parse_session(text: str) -> Session:
    """Read a session file, whichever headings it uses."""
    text = without_starter(markdown.with_newline(text))
    session = Session()
    for section in markdown.sections(text)[1:]:
        heading, body = markdown.split_heading(markdown.split_gap(section)[0])
        kind = role(heading)
        if kind == "state" and not session.state:
            session.state, session.updated = markdown.plain(body), dates.day_of(heading)
        elif kind == "notes":
            session.notes += [read_note(piece) for piece in note_pieces(body)[1:]]
        elif kind == "note":
            session.notes.append(read_note(heading + body))
        elif kind == "items":
            session.open_items += [item_text(p) for p in item_pieces(body) if ITEM.match(p)]
    stated = UPDATED.search(markdown.mask(text))
    latest = max([session.updated, *(note.day for note in session.notes)])
    session.updated = (stated and dates.day_of(stated[1])) or latest
    return session


def role(section: str) -> str:
    """Return what a section holds: `state`, `items`, `notes`, one `note`, or nothing we know."""
    title = re.sub(r"^[\W\d_]+", "", markdown.one_line(markdown.split_heading(section)[0]).lower())
    return next((name for name, pattern in _ROLES.items() if re.match(pattern, title)), "")


def is_starter(text: str) -> bool:
    """Say whether a diary file still carries the sentinel."""
    return bool(_sentinel(text))


def without_starter(text: str) -> str:
    """Remove a starter's sentinel and placeholders. Other files come back as they are."""
    sentinel = _sentinel(text)
    if not sentinel:
        return text
    text = text[: sentinel.start()] + text[sentinel.end() :]
    for found in reversed(list(_PLACEHOLDER.finditer(markdown.mask(text)))):
        text = text[: found.start()] + text[found.end() :]
    return text.rstrip("\r\n") + markdown.newline_of(text) if text.strip() else text


def _sentinel(text: str) -> re.Match[str] | None:
    if markdown.SENTINEL not in text:
        return None
    pattern = rf"(?m)(?:^|(?<=\ufeff)){markdown.SENTINEL}[ \t]*(?:\r?\n|\Z)(?:\r?\n)?"
    return re.search(pattern, markdown.mask(text))


def note_pieces(body: str) -> list[str]:
    """Split a section's body into its leading blank lines and its notes."""
    starts, style, after_blank = [], "", True
    for line in re.finditer(r"[^\n]*\n|[^\n]+", markdown.mask(body)):
        text, new = line[0], ""
        if text.startswith("### "):
            new = "heading"
        elif _OUR_NOTE.match(text):
            new = "item"
        elif style != "heading" and text[0] not in " \t\r\n" and markdown.split_gap(text)[0]:
            free = style != "paragraph" or dates.day_of(text[:40])
            if ITEM.match(text):
                new = "item" if free else ""
            elif after_blank and free:
                new = "paragraph"
        if new:
            starts.append(line.start())
            style = new
        after_blank = not text.strip()
    return markdown.cut(body, starts)


def item_pieces(body: str) -> list[str]:
    """Split a section's body into its leading blank lines, its list items and the text between."""
    pattern = (
        rf"(?m)^(?={ITEM.pattern}|#+ |\*\*[^\n]*\*\*:?[ \r]*$)|(?:\A\r?\n|\n[ \t]*\r?\n)(?=\S)"
    )
    starts = {found.end() for found in re.finditer(pattern, markdown.mask(body))}
    return markdown.cut(body, sorted(starts))


def item_text(piece: str) -> str:
    """Return a list item without its marker and indentation."""
    marker = ITEM.match(piece)
    width = marker.end() if marker else 0
    text = markdown.with_newline(markdown.split_gap(piece)[0][width:])
    indent = len(piece[:width].rstrip())
    return markdown.plain(re.sub(r"\n " + " ?" * indent, "\n", text))


def read_note(piece: str) -> Note:
    """Read one note, in our format or a hand-written one."""
    ours = _OUR_NOTE.match(piece)
    if not ours:
        text = item_text(piece) if ITEM.match(piece) else markdown.split_gap(piece)[0].lstrip("# ")
        return Note(markdown.with_newline(text), dates.day_of(text.partition("\n")[0][:200]))
    text, tags = markdown.split_gap(markdown.with_newline(piece[ours.end() :]))[0], []
    if found := re.search(r"\n  \*\*Tags\*\*: (.*)$", text):
        text, tags = text[: found.start()], markdown.values(markdown.unmarked(found[1]))
    return Note(item_text(f"- {text.lstrip(' ')}"), dates.day_of(ours[1]), ours[3] or "", tags)
