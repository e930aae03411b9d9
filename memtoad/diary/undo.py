"""Taking back the last save."""

from __future__ import annotations

from memtoad.diary.merge import merge_texts
from memtoad.diary.read.starter import without_starter
from memtoad.diary.write import disk
from memtoad.diary.write.journal import Revision, last_save
from memtoad.diary.write.session_file import BLANK
from memtoad.errors import MemtoadError
from memtoad.project import USUAL_FILES, Project
from memtoad.text import markdown


def undo(project: Project, *, dry_run: bool = False) -> str:
    """Take back the last save, keeping later edits to other text. Returns the diff."""
    if dry_run:
        with disk.locked(project):
            return disk.unified_diff(_plan(project))
    return disk.unified_diff(disk.change(project, lambda: _plan(project), undoable=False))


def _plan(project: Project) -> list[Revision]:
    texts = disk.read_for_writing(project)
    revisions = []
    for saved in last_save(project):
        now = texts.get(saved.name)
        revisions.append(Revision(saved.name, now, _reverted(saved, now or "")))
    if not revisions:
        raise MemtoadError(
            "nothing_to_undo", "There is no save to undo. For older changes, use git."
        )
    return revisions


def _reverted(saved: Revision, now: str) -> str | None:
    if now == saved.after:
        return saved.before
    # Both the later edits and the way back start from the saved text, so this is a merge.
    target = without_starter(_text_before(saved))
    text, conflicts = merge_texts(saved.after or "", now, target, strict=True)
    if conflicts or text == now or not now:
        raise MemtoadError(
            "edited_since",
            f"What the last save wrote in {saved.name} was edited since, so undoing it would lose "
            "that edit. Change the file by hand.",
        )
    return text


def _text_before(saved: Revision) -> str:
    """A file that the save made has been edited since, so it is emptied and not removed."""
    if saved.before is not None:
        return saved.before
    if USUAL_FILES.counterpart(saved.name) == USUAL_FILES.session:
        return BLANK
    return markdown.sections(saved.after or "")[0]
