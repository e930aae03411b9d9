"""Writing a stray copy's text into the shared file. A work tree's copy stays as it is."""

from __future__ import annotations

from memtoad import files
from memtoad.diary.backups import recovery
from memtoad.diary.carry.strays import Stray
from memtoad.diary.carry.union import union
from memtoad.diary.write import disk
from memtoad.diary.write.journal import Revision


def transfer(stray: Stray) -> None:
    """Add what the copy has gained since it was last carried."""
    project = stray.owner
    if stray.name in recovery.lost_files(project):
        return  # the copy must not take the place of a file that is about to be restored
    stamp = files.stamp(stray.path)  # first, so that an edit made meanwhile is carried next time
    copy = files.read_text(stray.path) or ""
    disk.change(project, lambda: _plan(stray, copy), undoable=False)
    files.write_all({f"{stray.record}.base": copy, f"{stray.record}.stamp": stamp})
    # Left in the spare home, it would be out of date when that is next needed. A missing file
    # is restored from the latest version.
    if stray.path != project.path(stray.name) and files.stamp(stray.path) == stamp:
        files.remove(stray.path)


def _plan(stray: Stray, copy: str) -> list[Revision]:
    project = stray.owner
    shared = disk.read_for_writing(project).get(stray.name)
    if not shared:
        return [Revision(stray.name, shared, copy)]
    base = files.read_text(f"{stray.record}.base") or ""
    text = union(base, shared, copy, project.git.branch())
    if text == shared:
        return []
    return [Revision(stray.name, shared, text)]
