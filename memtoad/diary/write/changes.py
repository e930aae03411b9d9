"""What a batch asks for, as typed values. `at` is a place in the batch, such as `lessons[2]`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memtoad.diary.model import Kind, Note
from memtoad.text.dates import UNDATED, Date

# Applied to all new text. Where a batch allows secrets, it marks their lines for `check`.
Marker = Callable[[str], str]


class Draft(NamedTuple):
    """A decision or lesson that is to be written. Its fields are named as in the schema."""

    kind: Kind
    text: str
    why: str | None = None  # None is "not given", so a replacement keeps the value that is there
    at: str = ""
    slug: str = ""
    day: Date = UNDATED
    reverses: str = ""
    replace: bool = False

    # The short fields, which may likewise be None.
    when: str | None = None
    applies_to: Sequence[str] | None = None
    forbid: str | None = None
    forbid_command: str | None = None
    on_error: Sequence[str] | None = None
    pinned: bool | None = None
    tags: Sequence[str] | None = None


class Amendment(NamedTuple):
    """Changes to single fields of an entry. None leaves a field, and an empty value removes it."""

    at: str
    slug: str
    rename: str = ""
    reverses: str = ""
    add_tags: Sequence[str] = ()
    text: str | None = None
    why: str | None = None
    when: str | None = None
    applies_to: Sequence[str] | None = None
    forbid: str | None = None
    forbid_command: str | None = None
    on_error: Sequence[str] | None = None
    pinned: bool | None = None
    tags: Sequence[str] | None = None


class Retirement(NamedTuple):
    """An entry that stopped applying."""

    at: str
    slug: str
    day: Date
    reason: str


class Fold(NamedTuple):
    """A reversed entry that moves into its successor: whole, or as `clause` if there is one."""

    at: str
    slug: str
    into: str
    clause: str | None


class NewNote(NamedTuple):
    """A note that is to be added."""

    at: str
    note: Note


class ItemText(NamedTuple):
    """An open item that is to be added, or the words that name one to be closed."""

    at: str
    text: str


class EntryChanges(NamedTuple):
    """The part of a batch that concerns decisions and lessons."""

    drafts: list[Draft]
    amendments: list[Amendment]
    retirements: list[Retirement]
    folds: list[Fold]


class SessionChanges(NamedTuple):
    """The part of a batch that concerns the session file."""

    state: str | None
    notes: list[NewNote]
    to_close: list[ItemText]
    to_open: list[ItemText]
