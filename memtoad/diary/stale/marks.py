"""Stale marks, and where they are kept. `check` works them out, and all else only reads them."""

from __future__ import annotations

import contextlib
import os
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.diary.model import Entry
from memtoad.errors import MemtoadError
from memtoad.project import Project, has_diary_name

CitedKind = Literal["file", "identifier"]  # a folder counts as a file

_STORE = "stale.json"
_WORDED = 3  # enough to see what has moved


class Gone(NamedTuple):
    """Something that existed when an entry cited it, and does not exist today."""

    cited: str
    kind: CitedKind
    renamed_to: str | None = None
    home: str = ""  # the cited path in full, or the file that defined the identifier

    def describe(self) -> str:
        """Say what became of it, as a clause."""
        if self.renamed_to:
            return f"`{self.cited}` was renamed to `{self.renamed_to}`"
        if self.kind == "identifier":
            return f"`{self.cited}` is no longer in the code"
        # Without a home, `check` has yet to say whether the path ever existed.
        return f"`{self.cited}` {'no longer exists' if self.home else 'is not in this work tree'}"

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        return {"cited": self.cited, "kind": self.kind, "renamed_to": self.renamed_to}


def describe_all(gone: Sequence[Gone]) -> str:
    """Say all that an entry has lost."""
    return "; ".join(one.describe() for one in gone)


def caution(gone: Sequence[Gone]) -> str:
    """Return the short mark that goes with an entry wherever it is read."""
    losses = describe_all(gone[:_WORDED])
    if len(gone) > _WORDED:
        losses += f"; and {len(gone) - _WORDED} more"
    return f"May be stale: {losses}. Check the code before you rely on this entry."


class Stored(NamedTuple):
    """What `check` last found in this work tree."""

    marks: dict[str, list[Gone]]  # by `text_key`, so an edit of an entry ends its marks
    # What each cited path means in full. Empty for one whose absence says nothing, since it is
    # planned, ignored or in another repository.
    places: dict[str, str]

    @classmethod
    def read(cls, project: Project) -> Stored:
        """Damage reads as if `check` had never run."""
        state = files.read_state(project.cache_path(_STORE))
        try:
            marks = {key: [Gone(*one) for one in gone] for key, gone in state["marks"].items()}
            return cls(marks, dict(state["places"]))
        except (LookupError, TypeError, ValueError, AttributeError):
            return cls({}, {})

    def write(self, project: Project) -> None:
        """Where the cache is read-only, as in a sandbox, what was stored before stands."""
        with contextlib.suppress(MemtoadError, OSError):
            project.make_derived_folder()
            files.write_state(project.cache_path(_STORE), self._asdict())


def text_key(entry: Entry) -> str:
    """Return what tells this text of an entry from any other."""
    return f"{entry.key} {zlib.crc32(entry.text.encode('utf-8', 'replace')):08x}"


def note_planned(project: Project, paths: Iterable[str]) -> None:
    """Keep the paths that are missing when someone first writes of them from being marked."""
    missing = [path for path in paths if not _exists(project, path)]
    if missing:
        stored = Stored.read(project)
        Stored(stored.marks, {**dict.fromkeys(missing, ""), **stored.places}).write(project)


def read_marks(
    project: Project, entries: Iterable[Entry], cited: Mapping[str, list[str]]
) -> dict[str, list[Gone]]:
    """Return what each entry has lost, by its key, without git. `cited` has its paths likewise."""
    if not project.git_dir:
        return {}
    stored = Stored.read(project)
    marks = {}
    for entry in entries:
        if entry.is_active and (gone := _losses(project, stored, entry, cited[entry.key])):
            marks[entry.key] = gone
    return marks


def _losses(project: Project, stored: Stored, entry: Entry, paths: list[str]) -> list[Gone]:
    losses = []
    for gone in stored.marks.get(text_key(entry), []):
        if gone.renamed_to and not _exists(project, gone.renamed_to):
            gone = gone._replace(renamed_to=None)
        if not _is_back(project, gone):
            losses.append(gone)
    for path in paths:
        place = stored.places.get(path)
        if place is None:  # `check` has not met it
            place = path.rstrip("/") if _is_spelled_in_full(project, path) else ""
        if not place or _exists(project, place) or _exists(project, path):
            continue
        is_told = any(gone.kind == "file" and gone.home == place for gone in losses)
        if not is_told and not has_diary_name(path) and is_relied_on(entry, path):
            losses.append(Gone(path, "file", home=stored.places.get(path, "")))
    return losses


def _is_spelled_in_full(project: Project, path: str) -> bool:
    """Any other may be the tail of a path, a build's output or a file of another repository."""
    top, _, rest = path.partition("/")
    return bool(rest) and " " not in rest and os.path.isdir(project.path(top))


def _is_back(project: Project, gone: Gone) -> bool:
    if gone.kind == "file":
        return _exists(project, gone.home)
    try:
        code = (files.read_bytes(project.path(gone.home)) or b"").decode("utf-8", "replace")
    except MemtoadError:
        return False
    return gone.cited in code and gone.cited in re.findall(r"\w+", code)


def _exists(project: Project, path: str) -> bool:
    return os.path.lexists(project.path(path))


def is_relied_on(entry: Entry, name: str) -> bool:
    """An entry that says a name is gone, or must not be used, is at its best without it."""
    if name in f"{entry.forbid}\n{entry.forbid_command}".replace("\\", ""):
        return False
    undenied, chosen = _readings(entry.body)
    # One denial is enough, but an alternative may well name what the chosen way uses too.
    return undenied.count(name) == entry.body.count(name) and name in chosen


@lru_cache(maxsize=1)  # an entry's names are asked about in a row
def _readings(body: str) -> tuple[str, str]:
    # Few hooks meet a missing path, and the others need not wait for this.
    from memtoad.text.absence import without_absences, without_alternatives, without_rejections

    return without_rejections(without_absences(body)), without_alternatives(body)
