"""Writing several diary files as one, whatever stops the writer. Call this under the lock.

The journal is written before the diary is touched, and names the stage that the write reached.
`settle` finishes a write that is whole and takes back any other, in the writer's own process or
in the next one. It can itself be killed and run again.
"""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from memtoad import files, symlinks
from memtoad.diary.access import JOURNAL, sandbox_path, sandbox_state
from memtoad.diary.merge import merge_texts
from memtoad.diary.write import checkouts
from memtoad.diary.write.swap import ChangedError, Swap, appended
from memtoad.errors import MemtoadError
from memtoad.project import Project

UNDO = "undo"
_RECORD = "record.json"
_REVISIONS = "revisions"


class Revision(NamedTuple):
    """A change to one diary file. A text of None means that there is no file."""

    name: str
    before: str | None
    after: str | None


class Record(NamedTuple):
    """What the journal says about a write, besides its revisions."""

    root: str  # of the writer's work tree, seen from the journal, since a clone may be moved
    token: str
    blobs: dict[str, str]  # in git's index, when the files were read
    undoable: bool
    stage: Literal["staging", "replacing", "whole"] = "staging"


def begin(project: Project, blobs: dict[str, str], undoable: bool) -> Record:
    """Return the record of a new write."""
    root = project.root
    if project.git_dir:
        root = os.path.relpath(root, os.path.realpath(_folder(project)))
    return Record(root, os.urandom(4).hex(), blobs, undoable)


def write(
    project: Project, record: Record, revisions: list[Revision], *, allow_appended: bool
) -> None:
    """Write every revision, or raise. `settle` has to follow either way."""
    for change in revisions:
        files.require_writable(project.diary_path(change.name))
    swaps = {change: _swap(project, record, change) for change in revisions}
    folder = _folder(project)
    if not project.can_keep_state:
        files.write_all({sandbox_path(project, ".gitignore"): "*\n"})
    _store_revisions(os.path.join(folder, _REVISIONS), revisions)
    _store(folder, record)
    for swap in swaps.values():
        swap.stage()

    _store(folder, record._replace(stage="replacing"))
    for change, swap in swaps.items():
        checkouts.wait_for_git(project)
        swap.replace(_encoded(change.before), allow_appended=allow_appended)
    blobs = checkouts.staged_blobs(project)
    if any(blobs.get(change.name) != record.blobs.get(change.name) for change in revisions):
        raise ChangedError
    for change, swap in swaps.items():
        swap.carry_over(_encoded(change.before))
    _store(folder, record._replace(stage="whole"))


def settle(project: Project) -> None:
    """Finish or take back the write in the journal, if there is one, and clear the journal."""
    _require_own_sandbox_state(project)
    for folder in (project.common_path(JOURNAL), sandbox_path(project, JOURNAL)):
        if os.path.exists(folder):
            _settle_folder(project, folder)


def last_save(project: Project) -> list[Revision]:
    """Return what the last save did, unless it was undone. One made in a sandbox is the later."""
    if os.path.exists(sandbox_path(project, UNDO)):
        return _load_revisions(project, sandbox_path(project, UNDO))
    return _load_revisions(project, project.clone_path(UNDO))


def _folder(project: Project) -> str:
    if project.can_keep_state:
        return project.common_path(JOURNAL)
    return sandbox_path(project, JOURNAL)


def _require_own_sandbox_state(project: Project) -> None:
    """A journal says which files to write, so one that came with the repository is not obeyed."""
    state = sandbox_state(project.diary.folder)
    if not os.path.lexists(project.path(state)):
        return
    if project.git.paths("ls-files", "--", f":(icase){state}"):
        raise MemtoadError("in_the_way", f"Git tracks {state}. Run `git rm -r {state}`.")


def _settle_folder(project: Project, folder: str) -> None:
    if not files.can_write_in(folder):
        raise MemtoadError(
            "read_only",
            f"A save was cut short, and {folder} is read-only here. "
            f"Run `{project.command} status` outside the sandbox, which settles it.",
        )
    record_path = os.path.join(folder, _RECORD)
    stored = files.read_state(record_path)
    if set(stored) == set(Record._fields):  # without a record, the diary was not touched
        record = Record(**stored)
        try:
            _settle(folder, Project.at(os.path.join(folder, record.root)), record)
        except ChangedError:
            raise MemtoadError(
                "kept_changing", "Another program is rewriting the diary. Try again."
            ) from None
    files.remove(record_path)  # first, so that it never outlives its revisions
    files.remove(folder)


def _settle(folder: str, writer: Project, record: Record) -> None:
    kept = os.path.join(folder, _REVISIONS)
    revisions = _load_revisions(writer, kept)
    if record.stage == "replacing":
        for change in revisions:
            _take_back(writer, record, change)
        _store(folder, record._replace(stage="staging"))  # the spares are about to go
    for change in revisions:
        swap = _swap(writer, record, change)
        swap.clean_up()
        _way_back(swap, None).clean_up()
    # The writer's work tree may have been removed since, and its state with it.
    if record.stage == "whole" and revisions and os.path.isdir(writer.root):
        _replace_undo(writer, record, kept)


def _replace_undo(writer: Project, record: Record, kept: str) -> None:
    if kept.startswith(writer.path(sandbox_state(writer.diary.folder))):
        undo = sandbox_path(writer, UNDO)
        files.remove(undo)
        if record.undoable:
            files.move(kept, undo)
        else:
            files.make_folder(undo)  # an empty record, to hide the clone's
        return
    files.remove(writer.path(sandbox_state(writer.diary.folder)))
    undo = writer.clone_path(UNDO)
    files.remove(undo)
    if record.undoable:
        files.make_folder(os.path.dirname(undo))
        files.move(kept, undo)


def _take_back(project: Project, record: Record, change: Revision) -> None:
    symlinks.require_followable(project, project.diary_path(change.name))
    written = _swap(project, record, change)
    if written.content is not None and os.path.exists(written.spare):
        return  # it never took the file's place
    original = written.replaced_content()
    if original is None:
        original = _encoded(change.before)
    blob = checkouts.staged_blobs(project).get(change.name)
    after = written.content
    now = files.read_bytes(written.path)
    if blob is not None and blob != record.blobs.get(change.name):
        gits = checkouts.checked_out(project, change.name, blob)
        if now == gits or appended(after, now) is None:  # git has taken it, or put another there
            return
        if original == checkouts.checked_out(project, change.name, record.blobs.get(change.name)):
            original = gits  # a checkout came between the last look and the rename
    restored = _without_change(original, after, now)
    if restored != now:
        swap = _way_back(written, restored)
        swap.clean_up()  # after an attempt that was killed
        swap.stage()
        swap.replace(now, allow_appended=True)
        swap.carry_over(now)


def _without_change(before: bytes | None, after: bytes | None, now: bytes | None) -> bytes | None:
    """Return `now` without the change. Where that would cost a later edit, it stays as it is."""
    if now in (before, after):
        return before
    if before is None or after is None or now is None:
        return now
    if before.startswith(after) and now.startswith(before):  # taken back already
        return now
    if addition := appended(after, now):
        return before + addition
    base, ours, theirs = (data.decode("utf-8", "surrogateescape") for data in (after, now, before))
    text, conflicts = merge_texts(base, ours, theirs, strict=True)
    return now if conflicts else text.encode("utf-8", "surrogateescape")


def _swap(project: Project, record: Record, change: Revision) -> Swap:
    path = os.path.realpath(project.diary_path(change.name))
    return Swap(path, record.token, _encoded(change.after))


def _way_back(written: Swap, content: bytes | None) -> Swap:
    return Swap(written.path, f"{written.token}.back", content)


def _store(folder: str, record: Record) -> None:
    files.write_state(os.path.join(folder, _RECORD), record._asdict(), durable=True)


def _store_revisions(folder: str, revisions: list[Revision]) -> None:
    contents = {}
    for name, before, after in revisions:
        before_path, after_path = _revision_paths(folder, name)
        contents[before_path] = before
        contents[after_path] = after
    files.write_all(contents)


def _load_revisions(project: Project, folder: str) -> list[Revision]:
    revisions = []
    for name in project.diary:
        before, after = map(files.read_text, _revision_paths(folder, name))
        if before is not None or after is not None:
            revisions.append(Revision(name, before, after))
    return revisions


def _revision_paths(folder: str, name: str) -> tuple[str, str]:
    stem = os.path.join(folder, os.path.basename(name))
    return f"{stem}.before", f"{stem}.after"


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()
