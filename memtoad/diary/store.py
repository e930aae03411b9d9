"""The whole diary, with the links between its entries."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from functools import cached_property

from memtoad import files
from memtoad.diary import access
from memtoad.diary.model import Entry, Session, entry_files, successors, with_successor
from memtoad.diary.read.entries import by_key, parse_entries
from memtoad.diary.read.links import references
from memtoad.diary.read.session import parse_session
from memtoad.errors import MemtoadError
from memtoad.project import USUAL_FILES, DiaryFiles, Project

_SUGGESTIONS = 3
_SLUG_LENGTH = 200  # the longest that `save` accepts


class Diary:
    """The three files at one moment. `texts` lacks the files that do not exist."""

    def __init__(
        self, texts: Mapping[str, str], names: DiaryFiles = USUAL_FILES, head: str = ""
    ) -> None:
        self.texts = texts
        self.names = names
        self._head = head

    @classmethod
    def read(cls, project: Project) -> Diary:
        """Read a project's diary from its work tree."""
        access.prepare(project)
        texts = {}
        for name in project.diary:
            text = files.read_text(project.diary_path(name))
            if text is not None:
                texts[name] = text
        return cls(texts, project.diary, project.head)

    @cached_property
    def session(self) -> Session:
        """The state, notes and open items."""
        return parse_session(self.texts.get(self.names.session, ""), self._head)

    @cached_property
    def entries(self) -> list[Entry]:
        """Decisions and then lessons. One that another entry reverses is superseded."""
        entries = []
        for kind, name in entry_files(self.names).items():
            entries += parse_entries(kind, self.texts.get(name, ""))
        entries = [entry._replace(folder=self.names.folder) for entry in entries]
        replaced = successors(entries)
        return [with_successor(entry, replaced.get(entry.key)) for entry in entries]

    @cached_property
    def by_key(self) -> dict[str, Entry]:
        """Entries by key. A slug that was folded away leads to the entry that took it in."""
        return by_key(self.entries, lambda entry: (entry.text, entry))

    def get(self, slug: str) -> Entry:
        """Return the entry that a slug names, or refuse with the near misses."""
        key = slug.strip("()→` ").casefold()  # it may have been pasted as `(→ slug)`
        if key in self.by_key:
            return self.by_key[key]
        advice = "`list` shows every slug."
        if near := self._near_misses(key):
            advice = f"Did you mean {' or '.join(near)}?"
        raise MemtoadError("not_found", f"No entry is called '{slug[:_SLUG_LENGTH]}'. {advice}")

    def _near_misses(self, key: str) -> list[str]:
        keys = [known for known in self.by_key if key and key in known][:_SUGGESTIONS]
        keys += difflib.get_close_matches(key[:_SLUG_LENGTH], list(self.by_key), _SUGGESTIONS)
        slugs = dict.fromkeys(self.by_key[known].slug for known in keys)
        return list(slugs)[:_SUGGESTIONS]

    def successor(self, entry: Entry) -> Entry | None:
        """Return the entry that superseded `entry`, if the diary has it."""
        return self.by_key.get((entry.superseded_by or "").casefold())

    def current(self, entry: Entry) -> Entry:
        """Follow supersession to the latest entry. Hand-written labels may form a circle."""
        seen = {entry.key}
        while (newer := self.successor(entry)) and newer.key not in seen:
            seen.add(newer.key)
            entry = newer
        return entry

    def cited_by(self, entry: Entry) -> list[Entry]:
        """Return the entries that `entry` refers to."""
        slugs = [reference.slug for reference in references(entry.text)]
        slugs += [*entry.supersedes, entry.superseded_by or ""]
        cited = {}
        for slug in slugs:
            other = self.by_key.get(slug.casefold())
            if other and other is not entry:
                cited[other.key] = other
        return list(cited.values())

    @cached_property
    def citing(self) -> dict[str, list[Entry]]:
        """The entries that refer to an entry, by its key."""
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for other in self.cited_by(entry):
                found.setdefault(other.key, []).append(entry)
        return found
