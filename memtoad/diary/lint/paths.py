"""Finding entries that cite files which are gone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from memtoad.diary.advice import warning
from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_files, fixed_starts
from memtoad.diary.stale.file_list import FileList
from memtoad.diary.stale.gone import Gone, describe_all
from memtoad.diary.stale.path_index import PathIndex
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.git import GitError
from memtoad.project import Project
from memtoad.text.absence import without_absences

_SHOWN_PATHS = 3  # enough to see what has moved
_FOREIGN_ENTRIES = 5  # more than these probably describe another repository
# Not `and/or`, a branch such as `origin/main`, or an address such as `example.com/a.js`.
_PATH_WITH_FOLDER = r"\.?[^./]+/(?:.+/|.*\.\w+)"


def stale_entries(diary: Diary, marks: Mapping[str, list[Gone]]) -> Iterator[Finding]:
    """Yield a warning for each entry that has a stale mark."""
    for key, gone in marks.items():
        yield warning(diary.by_key[key], "stale", _stale_message(gone))


def _stale_message(gone: list[Gone]) -> str:
    return f"may be stale: {describe_all(gone)}. Update or retire it."


def dead_paths(
    project: Project, diary: Diary, marks: Mapping[str, list[Gone]]
) -> Iterator[Finding]:
    """Yield a warning for each active entry that cites a path which the project lacks.

    Where a stale mark says it all, the warning has the mark's words, and `check` prints them once.
    """
    known = KnownPaths(project)
    foreign = []
    for entry in diary.entries:
        if not entry.is_active:
            continue
        dead = _dead_paths_of(entry, known)
        if not dead:
            continue
        gone = marks.get(entry.key, [])
        dead = [path for path in dead if not _is_marked(path, gone)]
        if not dead:
            yield warning(entry, "dead_path", _stale_message(gone))
            continue
        shown = ", ".join(dead[:_SHOWN_PATHS])
        message = f"cites {shown}, which this project does not have. Update or retire it."
        finding = warning(entry, "dead_path", message)
        if any(path.partition("/")[0] in known for path in dead):
            yield finding
        else:  # not even the top folder is here
            foreign.append(finding)
    if len(foreign) <= _FOREIGN_ENTRIES:
        yield from foreign
    else:  # a long list would go unread
        first, *others = foreign
        more = f"{len(others)} more entries cite folders that this project does not have."
        yield first._replace(message=f"{first.message} {more}")


def _dead_paths_of(entry: Entry, known: KnownPaths) -> list[str]:
    """Return the paths that an entry relies on in vain, in its prose or as the start of a glob."""
    paths = _with_folders(cited_files(entry.body))
    if any(path not in known for path in paths):  # which is rare, so only then are sentences read
        paths = _with_folders(cited_files(without_absences(entry.body)))
    paths += fixed_starts(entry.applies_to)
    return [path for path in dict.fromkeys(paths) if ".." not in path and path not in known]


def _is_marked(path: str, gone: list[Gone]) -> bool:
    """A mark has one spelling of a path, which may lack the last slash or the first folders."""
    for one in gone:
        shorter, longer = sorted([f"/{path}".rstrip("/"), f"/{one.cited}".rstrip("/")], key=len)
        if longer.endswith(shorter):
            return True
    return False


def _with_folders(paths: list[str]) -> list[str]:
    return [path for path in paths if re.fullmatch(_PATH_WITH_FOLDER, path)]


class KnownPaths:
    """The project's files and folders. People cite the tail of a path, so a tail counts too."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._answers: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        path = path.rstrip("/")
        if path not in self._answers:
            on_disk = os.path.lexists(self._project.path(path))
            self._answers[path] = on_disk or self._is_known_to_git(path)
        return self._answers[path]

    def _is_known_to_git(self, path: str) -> bool:
        return bool(self._index.ending_in(path)) or self._file_list.is_in_unfetched_submodule(path)

    def has_ending(self, ending: str) -> bool:
        """Say whether any file's name ends so."""
        return any(name.endswith(ending) for name in self._index.by_name)

    @cached_property
    def _index(self) -> PathIndex:
        return PathIndex.of(self._file_list.files())

    @cached_property
    def _file_list(self) -> FileList:
        try:
            return FileList.of(self._project.git)
        except GitError:  # outside git, only the disk is asked
            return FileList(self._project.root, {})
