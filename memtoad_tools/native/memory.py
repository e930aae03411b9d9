"""A memory folder at one moment, and which of its notes can be found."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.loading import Load, load
from memtoad_tools.native.notes import NativeNote, read_note
from memtoad_tools.native.pointers import Pointer, read_pointers

_LISTINGS: tuple[layout.Role, ...] = ("index", "hub", "archive")


@dataclass(frozen=True)
class Memory:
    """`listings` holds the text of the index, the hubs and the archive, by file name."""

    folder: str
    names: frozenset[str]
    listings: Mapping[str, str]
    notes: Mapping[str, NativeNote]

    @classmethod
    def read(cls, folder: str, *, may_be_empty: bool = False) -> "Memory":
        """Read a folder, or say why it is not a memory folder."""
        _require_memory(folder, may_be_empty)
        names = layout.list_files(folder)
        listings = {}
        notes = {}
        for name in names:
            path = os.path.join(folder, name)
            if layout.role(name) in _LISTINGS:
                listings[name] = files.read_text(path) or ""
            elif layout.role(name) == "note":
                notes[name] = read_note(path)
        has_text = any(text.removeprefix(BOM).strip() for text in listings.values())
        if not (may_be_empty or notes or has_text):
            raise _empty(folder)
        return cls(folder, frozenset(names), listings, notes)

    def after(self, changes: Mapping[str, str]) -> "Memory":
        """Return the folder with these files written. `notes` stays as it was read."""
        listings = {name: text for name, text in changes.items() if layout.role(name) in _LISTINGS}
        return replace(
            self, names=self.names | set(changes), listings={**self.listings, **listings}
        )

    @cached_property
    def pointers(self) -> dict[str, list[Pointer]]:
        """Each listing's pointers, the index's first."""
        names = sorted(self.listings, key=lambda name: (_LISTINGS.index(layout.role(name)), name))
        return {name: read_pointers(name, self.listings[name]) for name in names}

    @cached_property
    def pointing_at(self) -> dict[str, list[Pointer]]:
        """The list items that are about a file, which is the first one that they link to."""
        found: dict[str, list[Pointer]] = {}
        for pointers in self.pointers.values():
            for pointer in pointers:
                if pointer.is_item:
                    found.setdefault(self.resolve(pointer.links[0]), []).append(pointer)
        return found

    @cached_property
    def load(self) -> Load:
        """What the host makes of the index."""
        return load(self.listings.get(INDEX, ""))

    @cached_property
    def loaded(self) -> set[str]:
        """The files that the loaded part of the index links to."""
        pointers = self.pointers.get(INDEX, [])
        if self.load.cut is not None:
            pointers = [pointer for pointer in pointers if pointer.start < self.load.cut]
        return self.targets(pointers)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {layout.key(name): name for name in sorted(self.names)}

    def find(self, slug: str) -> str | None:
        """Return the file that a person means, with or without `.md`, in any letter case."""
        slug = slug.strip().removeprefix("./")
        forms = (slug, f"{slug}.md")
        for form in forms:
            if form in self.names:
                return form
        for form in forms:
            if similar := self._by_key.get(layout.key(form)):
                return similar
        return None

    def resolve(self, link: str) -> str:
        """Return the name that a link leads to, whether or not that file exists."""
        if (decoded := unquote(link, errors="surrogateescape")) in self.names:
            return decoded
        for form in (link, decoded):
            # The system refuses a path with a NUL in it.
            path = os.path.join(self.folder, os.path.expanduser(form.replace("\0", "")))
            name = os.path.relpath(path, self.folder).replace(os.sep, "/")
            if name in self.names:
                return name
            if os.path.isfile(path):  # outside the folder, or on a disk that ignores case
                return self.find(name) or name
        return decoded

    def exists(self, name: str) -> bool:
        """Say whether a resolved link leads anywhere."""
        return name in self.names or os.path.isfile(os.path.join(self.folder, name))

    def targets(self, pointers: list[Pointer]) -> set[str]:
        """Return every file that the pointers link to."""
        found: set[str] = set()
        for pointer in pointers:
            found.update(map(self.resolve, pointer.links))
        return found

    def linked_from(self, listings: list[str]) -> set[str]:
        """Return every file that the named listings link to."""
        found: set[str] = set()
        for name in listings:
            found |= self.targets(self.pointers.get(name, []))
        return found

    def reachable(self, *, within_cut: bool = False) -> set[str]:
        """Return the files that the index or the archive leads to, through any number of hubs."""
        found = set(self.loaded) if within_cut else self.linked_from([INDEX])
        found |= {name for name in self.listings if layout.role(name) == "archive"}
        waiting = list(found)
        while waiting:
            name = waiting.pop()
            if name != INDEX:  # a link back to the index does not load what is past the cut
                new = self.linked_from([name]) - found
                found |= new
                waiting += new
        return found & self.names

    def orphans(self) -> list[str]:
        """Return the hubs and notes that nothing leads to."""
        hubs = [name for name in self.listings if layout.role(name) == "hub"]
        return sorted({*hubs, *self.notes} - self.reachable())


def _require_memory(folder: str, may_be_empty: bool) -> None:
    """Keep a mistyped `--dir` from turning some project's documents into notes."""
    if os.path.isfile(os.path.join(folder, INDEX)):
        return
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise MemtoadError(
            "not_memory", f"{folder} is a file. Give --dir the folder that holds {INDEX}."
        )
    names = []
    if os.path.isdir(folder):
        names = [name for name in os.listdir(folder) if not name.startswith(".")]
    if not names:
        if may_be_empty:
            return
        raise _empty(folder)
    if any(_is_memory_file(folder, name) for name in names):
        return
    raise MemtoadError(
        "not_memory",
        f"{folder} holds neither {INDEX} nor memory notes. Give --dir the folder that does.",
    )


def _is_memory_file(folder: str, name: str) -> bool:
    role = layout.role(name)
    if role != "note":
        return role != "other"
    note = read_note(os.path.join(folder, name))
    return bool(note.type or note.description)  # any document looks like a note without these


def _empty(folder: str) -> MemtoadError:
    state = "is empty" if os.path.isdir(folder) else "does not exist"
    return MemtoadError(
        "no_memory",
        f"There is no native memory: {folder} {state}. "
        "Name another folder with --dir, or fill this one with `memtoad native sync`.",
    )
