"""Entities: the diary seen by tag. A client or a service is the tag that its entries share."""

import difflib
import unicodedata
from dataclasses import dataclass, field

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import status_slug
from memtoad.errors import MemtoadError

_ROLES = ("fact", "status")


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
        return {name: getattr(self, name) for name in ("facts", "decisions", "lessons", "history")}

    def overview(self) -> dict[str, object]:
        """Return the fields that `entity list` publishes."""
        return {
            "name": self.name,
            "status": self.status.statement if self.status else None,
            **{name: len(entries) for name, entries in self.groups.items()},
            "notes": len(self.notes),
            "last_session": (self.notes[0].day.iso() or None) if self.notes else None,
        }

    def details(self) -> dict[str, object]:
        """Return the fields that `entity NAME` publishes."""
        notes = [
            {"date": note.day.iso() or None, "branch": note.branch, "text": note.text}
            for note in self.notes
        ]
        return {
            **self.overview(),
            **{name: [e.published() for e in entries] for name, entries in self.groups.items()},
            "notes": notes,
            "last_session": notes[0] if notes else None,
        }


def all_entities(diary: Diary) -> list[Entity]:
    """Return every tag as an entity: those with a status or facts first, then by name."""
    found: dict[str, Entity] = {}

    def tagged(tags: list[str]) -> list[tuple[str, Entity]]:
        names = {_key(tag): tag for tag in reversed(tags)}
        return [(name, found.setdefault(key, Entity(name))) for key, name in names.items()]

    for entry in sorted(diary.entries, key=lambda entry: entry.day, reverse=True):
        # `save` writes the entity's name and then the role, so a first tag is always a name.
        roles = {tag.casefold() for tag in entry.tags} & set(_ROLES)
        names = [t for i, t in enumerate(entry.tags) if not i or t.casefold() not in _ROLES]
        for tag, entity in tagged(names):
            if entry.status != "active":
                entity.history.append(entry)
            elif "status" in roles and entry.key == status_slug(tag):
                entity.status = entry
            elif "fact" in roles:
                entity.facts.append(entry)
            else:
                entity.groups[f"{entry.kind}s"].append(entry)
    for note in sorted(diary.session.notes, key=lambda note: note.day, reverse=True):
        for _, entity in tagged(note.tags):
            entity.notes.append(note)
    return sorted(found.values(), key=lambda e: (not (e.status or e.facts), _key(e.name)))


def find_entity(diary: Diary, name: str) -> Entity:
    """Return the entity with this name in any letter case, or refuse with the near misses."""
    known = {_key(entity.name): entity for entity in all_entities(diary)}
    key = _key(name)
    if key in known:
        return known[key]
    near = [other for other in known if key in other][:3]
    near += difflib.get_close_matches(key[:200], known)
    names = " or ".join(known[other].name for other in list(dict.fromkeys(near))[:3])
    advice = f"Did you mean {names}?" if names else "`entity list` shows every name."
    raise MemtoadError("not_found", f"Nothing in the diary is tagged '{name[:200]}'. {advice}")


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
