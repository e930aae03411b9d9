"""The values that the diary is made of. Every layer above passes these around."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from memtoad.project import USUAL_FILES, DiaryFiles
from memtoad.text.dates import UNDATED, Date

Kind = Literal["decision", "lesson"]
Status = Literal["active", "superseded", "retired"]

KINDS: tuple[Kind, ...] = ("decision", "lesson")
_PUBLISHED = """
    slug kind status date statement why when applies_to forbid tags superseded_by supersedes
    retired digest file line title pinned on_error forbid_command
""".split()


def entry_files(names: DiaryFiles) -> dict[Kind, str]:
    """Return the file of each kind of entry."""
    return dict(zip(KINDS, names.of_entries))


class Entry(NamedTuple):
    """One decision or lesson. `text` is all of it, and the other fields are read from that."""

    kind: Kind
    text: str
    line: int
    digest: bool  # only a summary is here; the full text lives in a memstore/ folder

    # From the heading.
    slug: str
    title: str  # what follows an id or a date, as in `## D-014 — DuckDB, not Postgres`
    date: str  # as it is written
    day: Date
    retired: str | None  # the date and reason, which may both be empty
    superseded_by: str | None
    supersedes: list[str]  # the slugs that were folded into this entry

    # From the body.
    statement: str
    why: str
    when: str
    applies_to: list[str]
    forbid: str  # a pattern for lines
    forbid_command: str  # a pattern for shell commands
    on_error: list[str]  # texts in a command's output that call for this entry
    pinned: bool  # every briefing gives it in full
    tags: list[str]
    reverses: list[str]  # the slugs that the prose says this entry replaces

    status: Status
    folder: str = USUAL_FILES.folder  # the text cannot tell, so whoever read the file sets it

    @property
    def key(self) -> str:
        """The slug as it is looked up, since letter case does not count."""
        return self.slug.casefold()

    @property
    def file(self) -> str:
        """The diary file that holds the entry."""
        return entry_files(DiaryFiles.within(self.folder))[self.kind]

    @property
    def body(self) -> str:
        """The text below the heading."""
        return self.text.partition("\n")[2]

    @property
    def heading_name(self) -> str:
        """The slug, with the title if that says more than the slug does."""
        if re.findall(r"\w+", self.title.casefold()) in ([], re.findall(r"\w+", self.key)):
            return self.slug
        return f"{self.slug} ({self.title})"

    @property
    def is_active(self) -> bool:
        """Whether the entry is a rule today, and not history."""
        return self.status == "active"

    def published(self) -> dict[str, object]:
        """Return the JSON form that `list`, `search` and `show` share."""
        return {name: getattr(self, name) for name in _PUBLISHED}


class Note(NamedTuple):
    """What one sitting did, and why."""

    text: str
    day: Date = UNDATED
    branch: str = ""
    tags: Sequence[str] = ()


class State(NamedTuple):
    """Where the work stands. Only a file that all branches share says on which."""

    text: str = ""
    day: Date = UNDATED
    branch: str = ""


def own_and_newer(states: Sequence[State], head: str) -> tuple[State, State]:
    """Return a branch's own state, and the newest if that is another's. Either may be empty."""
    if not states:
        return State(), State()
    newest = states[0]
    if not head or newest.branch in ("", head):
        return newest, State()
    return next((state for state in states if state.branch == head), State()), newest


class Session(NamedTuple):
    """The session file's content. A starter's placeholders read as nothing."""

    updated: Date  # of anything in the file
    state: str
    state_updated: Date
    notes: list[Note]
    open_items: list[str]
    states: Sequence[State] = ()  # of all branches, Current State first
    newer_state: State = State()  # the newest, when `state` is not that


def replaced_keys(entry: Entry) -> list[str]:
    """Return the keys of the entries that `entry` says it replaces."""
    keys = [slug.casefold() for slug in (*entry.supersedes, *entry.reverses)]
    return [key for key in dict.fromkeys(keys) if key != entry.key]


def successors(entries: Iterable[Entry]) -> dict[str, str]:
    """Map each replaced key to the slug of the first entry, in file order, that replaces it."""
    found: dict[str, str] = {}
    for entry in entries:
        for key in replaced_keys(entry):
            found.setdefault(key, entry.slug)
    return found


def with_successor(entry: Entry, successor: str | None) -> Entry:
    """Return `entry` as it stands once `successor` has replaced it. Its own labels come first."""
    if successor is None:
        return entry
    entry = entry._replace(superseded_by=entry.superseded_by or successor)
    if entry.is_active:
        return entry._replace(status="superseded")
    return entry
