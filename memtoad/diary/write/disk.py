"""Reading the diary in order to change it, and writing it along with what `undo` needs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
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


def locked(project: Project) -> AbstractContextManager[None]:
    """Keep other commands from writing the diary."""
    return files.locked(project.common_path("diary.lock"))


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


def write(project: Project, revisions: list[Revision], *, undoable: bool) -> None:
    """Write the files. What was kept of the previous save is dropped."""
    contents = {project.diary_path(revision.name): revision.after for revision in revisions}
    for name in DIARY_FILES:
        contents.update(dict.fromkeys(_undo_paths(project, name)))
    if undoable:
        for name, before, after in revisions:
            before_path, after_path = _undo_paths(project, name)
            contents[before_path] = before
            contents[after_path] = after
    # A save that was killed leaves its temporary files behind.
    files.remove_spares(project.path("diary"))
    files.remove_spares(project.clone_path("undo"))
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
