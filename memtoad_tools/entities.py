"""Entities: the diary seen by tag. A client or a service is the tag that its entries share."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import status_slug
from memtoad.errors import MemtoadError
from memtoad.text.lines import one_line

_ROLES = ("fact", "status")
_SUGGESTIONS = 3
_LONGEST_NAME = 200  # no more is quoted or compared, since difflib takes quadratic time


@dataclass
class Entity:
    """What carries one tag, newest first. Superseded and retired entries are only in `history`."""

    name: str
    status: Entry | None = None
    facts: list[Entry] = field(default_factory=list)
    decisions: list[Entry] = field(default_factory=list)
    lessons: list[Entry] = field(default_factory=list)
    history: list[Entry] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def groups(self) -> dict[str, list[Entry]]:
        """The entries other than the status, by role."""
        return {
            "facts": self.facts,
            "decisions": self.decisions,
            "lessons": self.lessons,
            "history": self.history,
        }

    @property
    def is_plain_tag(self) -> bool:
        """Whether it has neither a status nor facts."""
        return not self.status and not self.facts

    def overview(self) -> dict[str, object]:
        """Return the fields that `entity list` publishes."""
        data: dict[str, object] = {"name": self.name, "status": None}
        if self.status:
            data["status"] = self.status.statement
        for role, entries in self.groups.items():
            data[role] = len(entries)
        data["notes"] = len(self.notes)
        data["last_session"] = None
        if self.notes and self.notes[0].day:
            data["last_session"] = self.notes[0].day.iso()
        return data

    def details(self) -> dict[str, object]:
        """Return the fields that `entity NAME` publishes: the content in place of each count."""
        data = self.overview()
        for role, entries in self.groups.items():
            data[role] = [entry.published() for entry in entries]
        data["notes"] = [_published_note(note) for note in self.notes]
        if self.notes:
            data["last_session"] = _published_note(self.notes[0])
        return data


def _published_note(note: Note) -> dict[str, object]:
    return {"date": note.day.iso() or None, "branch": note.branch, "text": note.text}


def all_entities(diary: Diary) -> list[Entity]:
    """Return every tag as an entity: those with a status or facts first, then by name."""
    found: dict[str, Entity] = {}
    for entry in sorted(diary.entries, key=lambda entry: entry.day, reverse=True):
        roles = {tag.casefold() for tag in entry.tags}.intersection(_ROLES)
        for key, name in _by_key(_entity_names(entry)).items():
            _add_entry(found.setdefault(key, Entity(name)), entry, name, roles)
    for note in sorted(diary.session.notes, key=lambda note: note.day, reverse=True):
        for key, name in _by_key(note.tags).items():
            found.setdefault(key, Entity(name)).notes.append(note)
    return sorted(found.values(), key=lambda entity: (entity.is_plain_tag, _key(entity.name)))


def _entity_names(entry: Entry) -> list[str]:
    # `save` writes the entity's name and then the role, so a first tag is always a name.
    later_names = [tag for tag in entry.tags[1:] if tag.casefold() not in _ROLES]
    return entry.tags[:1] + later_names


def _by_key(names: Sequence[str]) -> dict[str, str]:
    """Keep the first spelling of each name, so that nothing joins an entity twice."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(_key(name), name)
    return distinct


def _add_entry(entity: Entity, entry: Entry, name: str, roles: set[str]) -> None:
    if not entry.is_active:
        entity.history.append(entry)
    elif "status" in roles and entry.key == status_slug(name):  # and not another entity's status
        entity.status = entry
    elif "fact" in roles:
        entity.facts.append(entry)
    elif entry.kind == "decision":
        entity.decisions.append(entry)
    else:
        entity.lessons.append(entry)


def find_entity(diary: Diary, name: str) -> Entity:
    """Return the entity with this name in any letter case, or refuse with the near misses."""
    known = {_key(entity.name): entity for entity in all_entities(diary)}
    key = _key(name)
    if key in known:
        return known[key]
    near = [other for other in known if key in other]
    near += difflib.get_close_matches(key[:_LONGEST_NAME], known, _SUGGESTIONS)
    names = [known[other].name for other in dict.fromkeys(near)]
    advice = "`entity list` shows every name."
    if names:
        advice = f"Did you mean {' or '.join(names[:_SUGGESTIONS])}?"
    problem = f"Nothing in the diary is tagged '{name[:_LONGEST_NAME]}'."
    raise MemtoadError("not_found", f"{problem} {advice}")


def _key(name: str) -> str:
    return one_line(unicodedata.normalize("NFC", name).casefold())
