"""Reading the diary in order to change it, and writing it along with what `undo` needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from memtoad import exclude, files, symlinks
from memtoad.diary import access, lock, recovery, versions
from memtoad.diary.store import Diary
from memtoad.diary.write import journal
from memtoad.diary.write.journal import ChangedError, Revision
from memtoad.errors import MemtoadError
from memtoad.project import USUAL_FILES, Project
from memtoad.text import diff, markdown

_ATTEMPTS = 8
# A program that keeps appending would outrun every attempt, so later ones carry its lines over.
_STRICT_ATTEMPTS = 2


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Keep other commands, in every work tree of the clone, from the diary, and put it in order."""
    with lock.locked(project):
        access.require_reachable(project)
        for name in project.diary:
            symlinks.require_no_text_link(project.diary_path(name))
        journal.settle(project)
        files.remove_spares(project.path(project.diary.folder))
        versions.keep_changes(project)
        yield


def change(
    project: Project, plan: Callable[[], list[Revision]], *, undoable: bool
) -> list[Revision]:
    """Write the revisions that `plan` makes. It is asked again when a file changes meanwhile."""
    if project.git_dir and project.config.is_traceless and not project.can_keep_state:
        raise MemtoadError(
            "read_only",
            f"With leave_no_trace the diary is in {project.spare_home}, which is read-only here, "
            "so nothing was saved. Run the command again outside the sandbox.",
        )
    with locked(project):
        # One that is in a stash has not come back yet, and a save must not start it anew.
        if lost := recovery.lost_files(project):
            recovery.restore_latest(project, lost)
        for attempt in range(_ATTEMPTS):
            record = journal.begin(project, undoable)
            revisions = plan()
            if not revisions:  # a save of nothing new leaves the one before it to be undone
                return []
            if undoable:  # an undo or a merge brings no new text
                _require_private(project, revisions)
            exclude.follow_mode(project)
            try:
                journal.write(
                    project, record, revisions, allow_appended=attempt >= _STRICT_ATTEMPTS
                )
            except ChangedError:
                continue
            except OSError as error:
                raise files.write_failed(error.filename2 or "the diary", error) from None
            finally:
                journal.settle(project)
            return revisions
    raise MemtoadError(
        "kept_changing",
        "Another program keeps rewriting the diary, so nothing was saved. Try again.",
    )


def _require_private(project: Project, revisions: list[Revision]) -> None:
    for name, _, _ in revisions:
        if name in project.ignored_diary_files and project.tracks_diary_file(name):
            raise MemtoadError(
                "tracked",
                f"In {project.config.gitignore_mode} mode {name} is private, but git tracks it "
                f"here, so nothing was saved. Run `git rm --cached {name}` and save again, "
                "or switch to shared mode.",
            )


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


def unified_diff(revisions: list[Revision]) -> str:
    """Return one diff of all the files, in the diary's order."""
    ordered = sorted(
        revisions, key=lambda change: USUAL_FILES.index(USUAL_FILES.counterpart(change.name))
    )
    return "".join(diff.unified(name, before or "", after or "") for name, before, after in ordered)
