"""What a batch asks for, as typed values, and what became of it. Past this point there is no JSON.

The batch has passed `validate`. `at` is a place in it, such as `lessons[2]`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

from memtoad.diary.model import Entry, Kind, Note, State
from memtoad.diary.write.identity import status_slug
from memtoad.findings import Finding
from memtoad.text.dates import UNDATED, Date, read_date

_Fields = dict[str, Any]  # a batch or an object in it, as JSON gives it
# Applied to all new text. Where a batch allows secrets, it marks their lines for `check`.
Marker = Callable[[str], str]

Outcome = Literal["added", "updated", "skipped"]


class Occasion(NamedTuple):
    """When and where a batch was given, which for one that had to wait is not here and now."""

    day: Date
    branch: str = ""
    head: str = ""  # as `Project.head` gives it


class Heads(NamedTuple):
    """The branches, as a session file that they all share has to know them."""

    own: str = ""  # nothing for a tracked file, which follows its branch by itself
    usual: str = ""  # whose a state is that names none
    alive: Collection[str] = ()


class ShortValues(NamedTuple):
    """The fields of one line. None is "not given", which keeps the value that an entry has."""

    when: str | None = None
    applies_to: Sequence[str] | None = None
    forbid: str | None = None
    forbid_command: str | None = None
    on_error: Sequence[str] | None = None
    pinned: bool | None = None
    tags: Sequence[str] | None = None


class EntryDraft(NamedTuple):
    """A decision or lesson that is to be written."""

    kind: Kind
    text: str
    why: str | None = None  # None is "not given", so a replacement keeps the value that is there
    at: str = ""
    slug: str = ""
    day: Date = UNDATED
    reverses: str = ""
    replace: bool = False
    short: ShortValues = ShortValues()


class Amendment(NamedTuple):
    """Changes to single fields of an entry. None leaves a field, and an empty value removes it."""

    at: str
    slug: str
    rename: str = ""
    reverses: str = ""
    add_tags: Sequence[str] = ()
    text: str | None = None
    why: str | None = None
    short: ShortValues = ShortValues()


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


class EntryChanges(NamedTuple):
    """The part of a batch that concerns decisions and lessons."""

    drafts: list[EntryDraft]
    amendments: list[Amendment]
    retirements: list[Retirement]
    folds: list[Fold]


class SessionChanges(NamedTuple):
    """The part of a batch that concerns the session file. Notes and items go by their places."""

    state: State | None
    notes: dict[str, Note]
    to_close: dict[str, str]  # the words that name an open item
    to_open: dict[str, str]


def entry_changes(batch: _Fields, saved_on: Date) -> EntryChanges:
    """Return what the batch asks of the decisions and lessons."""
    changes = EntryChanges(drafts=[], amendments=[], retirements=[], folds=[])
    for at, fields in _listed(batch, "decisions"):
        changes.drafts.append(_draft(at, "decision", fields["text"], fields))
    for at, fields in _listed(batch, "lessons"):
        changes.drafts.append(_draft(at, "lesson", fields["rule"], fields))
    for at, fields in _listed(batch, "entities"):
        changes.drafts.extend(_entity_drafts(at, fields))
    for at, fields in _listed(batch, "amend"):
        changes.amendments.append(_amendment(at, fields))
    for at, fields in _listed(batch, "retire"):
        day = _given_day(fields) or saved_on
        changes.retirements.append(Retirement(at, fields["slug"], day, fields.get("reason", "")))
    for at, fields in _listed(batch, "fold"):
        changes.folds.append(Fold(at, fields["slug"], fields["into"], fields.get("clause")))
    return changes


def session_changes(batch: _Fields, occasion: Occasion) -> SessionChanges:
    """Return what the batch asks of the session file."""
    notes = {}
    if "note" in batch:
        notes["note"] = Note(batch["note"], occasion.day, occasion.branch)
    for at, fields in _listed(batch, "notes"):
        notes[at] = _note(fields, occasion)
    return SessionChanges(
        state=State(batch["state"], occasion.day) if "state" in batch else None,
        notes=notes,
        to_close=dict(_listed(batch, "close_items")),
        to_open=dict(_listed(batch, "open_items")),
    )


def _listed(fields: _Fields, name: str) -> Iterator[tuple[str, Any]]:
    """Yield each value of a list, after its place."""
    for index, value in enumerate(fields.get(name, ())):
        yield f"{name}[{index}]", value


def _given_day(fields: _Fields) -> Date:
    return read_date(fields.get("date", ""))


def _draft(at: str, kind: Kind, text: str, fields: _Fields) -> EntryDraft:
    draft = EntryDraft(kind, text, at=at, day=_given_day(fields), short=_short_values(fields))
    return draft._replace(**_among(fields, EntryDraft._fields))


def _amendment(at: str, fields: _Fields) -> Amendment:
    amendment = Amendment(at, fields["slug"], text=fields.get("rule"), short=_short_values(fields))
    return amendment._replace(**_among(fields, Amendment._fields))


def _short_values(fields: _Fields) -> ShortValues:
    return ShortValues(**_among(fields, ShortValues._fields))


def _among(fields: _Fields, names: Sequence[str]) -> _Fields:
    """The typed values name their fields as the schema does."""
    return {name: value for name, value in fields.items() if name in names}


def _entity_drafts(at: str, fields: _Fields) -> Iterator[EntryDraft]:
    """An entity is no more than a tag on decisions: one for its status, and one for each fact."""
    name = fields["name"].strip()
    day = _given_day(fields)
    if "status" in fields:
        yield EntryDraft(
            "decision",
            fields["status"],
            at=f"{at}.status",
            slug=status_slug(name),
            day=day,
            replace=True,
            short=ShortValues(tags=[name, "status"]),
        )
    for place, fact in _listed(fields, "facts"):
        short = ShortValues(tags=[name, "fact"])
        yield EntryDraft("decision", fact, at=f"{at}.{place}", day=day, short=short)


def _note(fields: _Fields, occasion: Occasion) -> Note:
    tags = fields.get("tags", [])
    if day := _given_day(fields):  # the branch of today says nothing about another day
        return Note(fields["text"], day, fields.get("branch", ""), tags)
    return Note(fields["text"], occasion.day, fields.get("branch", occasion.branch), tags)


class Effect(NamedTuple):
    """`at` is the place in the batch, such as `lessons[2]`; `name` is a slug or a description."""

    at: str
    name: str
    outcome: Outcome
    reason: str


class SaveReport:
    """The answer to a save, which the editors fill in as they go."""

    def __init__(self, *, dry_run: bool = False) -> None:
        self.results: list[Effect] = []
        self.warnings: list[Finding] = []
        self.entries: list[Entry] = []  # those that were written, as they now read
        self.diff = ""
        self.staged: list[str] = []
        self.waiting: list[str] = []  # the files that change once the batch is out of a sandbox
        self.dry_run = dry_run

    def record(self, at: str, name: str, outcome: Outcome, reason: str = "") -> None:
        """Note what became of one part of the batch."""
        self.results.append(Effect(at, name, outcome, reason))

    def warn(self, slug: str, code: str, remark: str) -> None:
        """Note something about an entry that does not stop the save."""
        self.warnings.append(Finding("warning", code, f"{slug} {remark}", subject=slug))

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        names: dict[str, list[str]] = {outcome: [] for outcome in get_args(Outcome)}
        for result in self.results:
            names[result.outcome].append(result.name)
        return {
            **names,
            "results": [result._asdict() for result in self.results],
            "warnings": [warning.message for warning in self.warnings],
            "diff": self.diff,
            "staged": self.staged,
            "dry_run": self.dry_run,
        }
