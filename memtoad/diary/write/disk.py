"""Reading the diary in order to change it, and writing it along with what `undo` needs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from memtoad import files
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, Project
from memtoad.text import diff, markdown


class Revision(NamedTuple):
    """A change to one diary file. A text of None means that there is no file."""

    name: str
    before: str | None
    after: str | None


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Keep other commands, in every work tree of the clone, from writing the diary."""
    with files.locked(project.common_path("diary.lock")):
        _before_reading(project)
        yield


def change(
    project: Project, plan: Callable[[], list[Revision]], *, undoable: bool
) -> list[Revision]:
    """Under the lock, write the revisions that `plan` makes from the files as they are."""
    with locked(project):
        revisions = plan()
        if revisions:  # a save of nothing new leaves the one before it to be undone
            _write(project, revisions, undoable)
            _after_writing(project, revisions)
        return revisions


def _before_reading(project: Project) -> None:
    """Put the diary in order. The lock is held, and nothing has read the files yet."""
    files.remove_spares(project.path("diary"))


def _after_writing(project: Project, revisions: list[Revision]) -> None:
    """Follow up a write that is whole. The lock is still held."""
    files.remove_spares(project.clone_path("undo"))


def read_for_writing(project: Project) -> Mapping[str, str]:
    """Return the files that exist. One that is in the middle of a merge is refused."""
    texts = Diary.read(project).texts
    for name, text in texts.items():
        if lines := markdown.conflict_lines(text):
            raise MemtoadError(
                "conflict_markers",
                f"{name}:{lines[0]}: the diary has merge conflict markers, so it cannot be "
                "written. Run `merge`, or resolve them by hand.",
            )
    return texts


def _write(project: Project, revisions: list[Revision], undoable: bool) -> None:
    """Write the files. What was kept of the previous save is dropped."""
    contents = {project.diary_path(revision.name): revision.after for revision in revisions}
    for name in DIARY_FILES:
        contents.update(dict.fromkeys(_undo_paths(project, name)))
    if undoable:
        for name, before, after in revisions:
            before_path, after_path = _undo_paths(project, name)
            contents[before_path] = before
            contents[after_path] = after
    files.write_all(contents)


def last_save(project: Project) -> list[Revision]:
    """Return what the last save did, unless it was undone."""
    revisions = []
    for name in DIARY_FILES:
        before_path, after_path = _undo_paths(project, name)
        after = files.read_text(after_path)
        if after is not None:
            revisions.append(Revision(name, files.read_text(before_path), after))
    return revisions


def unified_diff(revisions: list[Revision]) -> str:
    """Return one diff of all the files, in the diary's order."""
    ordered = sorted(revisions, key=lambda revision: DIARY_FILES.index(revision.name))
    return "".join(diff.unified(name, before or "", after or "") for name, before, after in ordered)


def _undo_paths(project: Project, name: str) -> tuple[str, str]:
    stem = project.clone_path(f"undo/{os.path.basename(name)}")
    return f"{stem}.before", f"{stem}.after"
