"""The whole diary, with the links between its entries."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from memtoad import files
from memtoad.diary.entries import Entry, parse_entries
from memtoad.diary.links import references
from memtoad.diary.session import Session, parse_session
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, ENTRY_FILES, SESSION, Project


class Diary:
    """The three files at one moment. `texts` lacks the files that do not exist."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts

    @classmethod
    def read(cls, project: Project) -> Diary:
        """Read a project's diary from its work tree."""
        texts = {name: files.read_text(project.path(name)) for name in DIARY_FILES}
        return cls({name: text for name, text in texts.items() if text is not None})

    @cached_property
    def session(self) -> Session:
        """The state, notes and open items."""
        return parse_session(self.texts.get(SESSION, ""))

    @cached_property
    def entries(self) -> list[Entry]:
        """Decisions and then lessons. One that another entry reverses is superseded."""
        entries = [
            entry
            for kind, name in ENTRY_FILES.items()
            for entry in parse_entries(kind, self.texts.get(name, ""))
        ]
        by_key = {entry.key: entry for entry in reversed(entries)}
        for entry in entries:
            for slug in (*entry.supersedes, *entry.reverses):
                old = by_key.get(slug.casefold())
                if old and old is not entry:
                    old.superseded_by = old.superseded_by or entry.slug
                    old.status = "superseded" if old.status == "active" else old.status
        return entries

    @cached_property
    def by_key(self) -> dict[str, Entry]:
        """Entries by folded-case slug. A slug that was folded away leads to its successor."""
        found = {slug.casefold(): entry for entry in self.entries for slug in entry.supersedes}
        found.update((entry.key, entry) for entry in reversed(self.entries))
        return found

    def get(self, slug: str) -> Entry:
        """Return the entry that a slug names, or refuse with the near misses."""
        key = slug.strip("()→` ").casefold()
        if key in self.by_key:
            return self.by_key[key]
        import difflib

        near = [known for known in self.by_key if key and key in known][:3]
        near += difflib.get_close_matches(key[:200], list(self.by_key), 3)
        names = list(dict.fromkeys(self.by_key[known].slug for known in near))[:3]
        advice = f"Did you mean {' or '.join(names)}?" if names else "`list` shows every slug."
        raise MemtoadError("not_found", f"No entry is called '{slug[:200]}'. {advice}")

    def current(self, entry: Entry) -> Entry:
        """Follow supersession to the latest entry."""
        seen = {entry.key}
        while (newer := self.by_key.get((entry.superseded_by or "").casefold())) is not None:
            if newer.key in seen:
                break
            seen.add(newer.key)
            entry = newer
        return entry

    def cited_by(self, entry: Entry) -> list[Entry]:
        """Return the entries that `entry` refers to."""
        slugs = [slug for slug, _ in references(entry.text)]
        slugs += [*entry.supersedes, entry.superseded_by or ""]
        cited = (self.by_key.get(slug.casefold()) for slug in slugs)
        return list(dict.fromkeys(other for other in cited if other and other is not entry))

    @cached_property
    def citing(self) -> dict[str, list[Entry]]:
        """The entries that refer to an entry, by its key."""
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for other in self.cited_by(entry):
                found.setdefault(other.key, []).append(entry)
        return found
