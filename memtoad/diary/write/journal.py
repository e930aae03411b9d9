"""Writing several diary files as one, whatever stops the writer. Call this under the lock.

The journal is written before the diary is touched, and names the stage that the write reached.
`settle` finishes a write that is whole and takes back any other, in the writer's own process or
in the next one. It can itself be killed and run again.
"""

from __future__ import annotations

import contextlib
import os
import time
from typing import Literal, NamedTuple

from memtoad import files, symlinks
from memtoad.diary import versions
from memtoad.diary.lock import JOURNAL, sandbox_path, sandbox_state
from memtoad.diary.merge.merger import merge_texts
from memtoad.diary.write.consent import current_session
from memtoad.errors import MemtoadError
from memtoad.project import Project

LAST_SAVE = "last-save.json"  # in a work tree's state: the versions on both sides of that save
UNDO = "undo"  # in a sandbox, which can store no version, a folder holds those texts
_RECORD = "record.json"
_REVISIONS = "revisions"
_SESSION = "session"

_MOMENT_SECONDS = 0.02  # for a program that has just opened a file to write to it
# `git commit` keeps the index locked while its editor is open, and a crash leaves it locked.
_CHECKOUT_SECONDS = 3
_POLL_SECONDS = 0.005


class ChangedError(Exception):
    """Another program changed a file, so what was planned from its text is out of date."""


class Revision(NamedTuple):
    """A change to one diary file. A text of None means that there is no file."""

    name: str
    before: str | None
    after: str | None


class LastSave(NamedTuple):
    """What `undo` would take back."""

    revisions: list[Revision]
    session: str | None  # empty for a person. 1.0.0 and 1.1.0 did not record it.


class Write(NamedTuple):
    """What the journal says about a write, besides its revisions."""

    root: str  # of the writer's work tree, seen from the journal, since a clone may be moved
    token: str
    blobs: dict[str, str]  # in git's index, when the files were read
    undoable: bool
    stage: Literal["staging", "replacing", "whole"] = "staging"


class Swap(NamedTuple):
    """Replacing one file, which other programs may be writing without any lock of ours.

    Comparing and then renaming leaves a moment in which a write goes to the old file. So that is
    held under a second name, and read again once it is out of everyone's reach.
    """

    path: str
    token: str  # names the temporary files, so that a later process can find them
    content: bytes | None  # None deletes the file

    @property
    def spare(self) -> str:
        """The new file, until it is renamed."""
        return files.spare_name(self.path, f"{self.token}.new")

    @property
    def held(self) -> str:
        """The old file's second name."""
        return files.spare_name(self.path, f"{self.token}.old")

    def stage(self) -> None:
        """Write the new file beside the old one."""
        if self.content is not None:
            files.write_spare(self.spare, self.path, self.content, durable=True)

    def replace(self, expected: bytes | None, *, allow_appended: bool) -> None:
        """Put the staged file in place, if the old one still holds what is expected."""
        files.link(self.path, self.held)
        found = files.read_bytes(self.path)
        if found != expected and not (allow_appended and _appended(expected, found)):
            raise ChangedError
        if self.content is not None:
            files.move(self.spare, self.path)
        elif found is not None:
            files.move(self.path, self.spare)  # unlike a removal, this is retried
            files.remove(self.spare)

    def replaced_content(self) -> bytes | None:
        """Return what the old file holds in the end, or None if it could not be held."""
        time.sleep(_MOMENT_SECONDS)
        return files.read_bytes(self.held)

    def carry_over(self, expected: bytes | None) -> None:
        """Add to the new file what was appended to the old one."""
        found = self.replaced_content()
        if found is None or found == expected:
            return
        addition = _appended(expected, found)
        if not addition:
            raise ChangedError
        files.append(self.path, addition)

    def clean_up(self) -> None:
        """Delete the temporary files."""
        files.remove(self.spare)
        files.remove(self.held)


def begin(project: Project, undoable: bool) -> Write:
    """Return the record of a new write, before the diary is read."""
    root = project.root
    if project.git_dir:
        root = os.path.relpath(root, os.path.realpath(_folder(project)))
    return Write(root, os.urandom(4).hex(), _staged_blobs(project), undoable)


def write(
    project: Project, record: Write, revisions: list[Revision], *, allow_appended: bool
) -> None:
    """Write every revision, or raise. `settle` has to follow either way."""
    for change in revisions:
        files.require_writable(project.diary_path(change.name))
    swaps = {change: _swap(project, record, change) for change in revisions}
    folder = _folder(project)
    if not project.can_keep_state:
        files.make_folder(sandbox_path(project, ""), private=True)
        files.write_all({sandbox_path(project, ".gitignore"): "*\n"})
    files.make_folder(folder, private=True)
    _store_revisions(os.path.join(folder, _REVISIONS), revisions)
    _store(folder, record)
    for swap in swaps.values():
        swap.stage()

    _store(folder, record._replace(stage="replacing"))
    for change, swap in swaps.items():
        _wait_for_git(project)
        swap.replace(_encoded(change.before), allow_appended=allow_appended)
    blobs = _staged_blobs(project)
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


def last_save(project: Project) -> LastSave:
    """Return what the last save in this work tree did, unless it was undone."""
    _require_own_sandbox_state(project)
    # A save that can store versions removes these folders, so one that exists is the later.
    for folder in (sandbox_path(project, UNDO), project.clone_path(versions.OLD_UNDO)):
        if os.path.exists(folder):
            return LastSave(_load_revisions(project, folder), _load_session(folder))
    stored = files.read_state(project.clone_path(LAST_SAVE))
    revisions = []
    for name in project.diary:
        sides = stored.get(os.path.basename(name))
        if sides is None:
            continue
        kept = {os.path.basename(old.path): old.path for old in versions.versions_of(project, name)}
        if any(side and side not in kept for side in sides):  # other work trees' saves pruned it
            return LastSave([], None)
        before, after = (files.read_text(kept[side]) if side else None for side in sides)
        revisions.append(Revision(name, before, after))
    return LastSave(revisions, stored.get(_SESSION))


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
    if set(stored) == set(Write._fields):  # without a record, the diary was not touched
        record = Write(**stored)
        try:
            _settle(folder, Project.at(os.path.join(folder, record.root)), record)
        except ChangedError:
            raise MemtoadError(
                "kept_changing", "Another program is rewriting the diary. Try again."
            ) from None
    files.remove(record_path)  # first, so that it never outlives its revisions
    files.remove(folder)


def _settle(folder: str, writer: Project, record: Write) -> None:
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
    if record.stage != "whole" or not revisions or not os.path.isdir(writer.root):
        return
    if folder == sandbox_path(writer, JOURNAL):
        undo = sandbox_path(writer, UNDO)
        files.remove(undo)
        if record.undoable:
            files.move(kept, undo)
        else:
            files.make_folder(undo)  # an empty record, to hide the clone's
        return
    files.remove(writer.clone_path(LAST_SAVE))
    # The save has happened, and must not be reported as failed when the disk is full.
    with contextlib.suppress(MemtoadError, OSError):
        sides = {os.path.basename(change.name): _keep(writer, change) for change in revisions}
        if record.undoable:
            files.write_state(
                writer.clone_path(LAST_SAVE), {**sides, _SESSION: _load_session(kept)}
            )
    files.remove(sandbox_path(writer, ""))
    files.remove(writer.clone_path(versions.OLD_UNDO))


def _keep(project: Project, change: Revision) -> tuple[str | None, str]:
    """Store both sides of a change, and return the file names of those versions."""
    kind = versions.kind_of(project, change.name)
    before = None
    if change.before is not None:
        path = versions.add(project, change.name, change.before.encode(), kind).path
        before = os.path.basename(path)
    # A file that `undo` removed is kept as an empty one, so that it does not come back.
    after = versions.add(project, change.name, (change.after or "").encode(), kind)
    return before, os.path.basename(after.path)


def _take_back(project: Project, record: Write, change: Revision) -> None:
    symlinks.require_followable(project, project.diary_path(change.name))
    written = _swap(project, record, change)
    if written.content is not None and os.path.exists(written.spare):
        return  # it never took the file's place
    original = written.replaced_content()
    if original is None:
        original = _encoded(change.before)
    blob = _staged_blobs(project).get(change.name)
    after = written.content
    now = files.read_bytes(written.path)
    if blob is not None and blob != record.blobs.get(change.name):
        gits = _checked_out(project, change.name, blob)
        if now == gits or _appended(after, now) is None:  # git has taken it, or put another there
            return
        if original == _checked_out(project, change.name, record.blobs.get(change.name)):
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
    if addition := _appended(after, now):
        return before + addition
    base, ours, theirs = (data.decode("utf-8", "surrogateescape") for data in (after, now, before))
    text, conflicts = merge_texts(base, ours, theirs, strict=True)
    return now if conflicts else text.encode("utf-8", "surrogateescape")


def _swap(project: Project, record: Write, change: Revision) -> Swap:
    path = os.path.realpath(project.diary_path(change.name))
    return Swap(path, record.token, _encoded(change.after))


def _way_back(written: Swap, content: bytes | None) -> Swap:
    return Swap(written.path, f"{written.token}.back", content)


def _store(folder: str, record: Write) -> None:
    files.write_state(os.path.join(folder, _RECORD), record._asdict(), durable=True)


def _store_revisions(folder: str, revisions: list[Revision]) -> None:
    contents: dict[str, str | None] = {os.path.join(folder, _SESSION): current_session()}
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


def _load_session(folder: str) -> str | None:
    return files.read_text(os.path.join(folder, _SESSION))


def _revision_paths(folder: str, name: str) -> tuple[str, str]:
    stem = os.path.join(folder, os.path.basename(name))
    return f"{stem}.before", f"{stem}.after"


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()


def _appended(old: bytes | None, new: bytes | None) -> bytes | None:
    """Return what `new` adds to the end of `old`, or None when it differs in another way."""
    if old is None or new is None or not new.startswith(old):
        return None
    return new[len(old) :]


def _wait_for_git(project: Project) -> None:
    """Let a checkout end. It locks the index from its first look at a file to its last write."""
    if not project.git_dir:
        return
    for _ in range(int(_CHECKOUT_SECONDS / _POLL_SECONDS)):
        try:
            locked_at = os.path.getmtime(os.path.join(project.git_dir, "index.lock"))
        except OSError:
            return
        if time.time() - locked_at > _CHECKOUT_SECONDS:
            return
        time.sleep(_POLL_SECONDS)


def _staged_blobs(project: Project) -> dict[str, str]:
    """Return the id of each diary file in git's index. A checkout of other text changes it."""
    if not project.git_dir:
        return {}
    _wait_for_git(project)
    return {entry.path: entry.blob for entry in project.git.index_entries(*project.diary)}


def _checked_out(project: Project, name: str, blob: str | None) -> bytes | None:
    """Return a blob as a checkout would write it, or None when there is none."""
    if blob is None:
        return None
    path = project.prefix + name
    failed, text, _ = project.git.call("cat-file", "--filters", f"--path={path}", blob)
    return None if failed else text.encode("utf-8", "surrogateescape")
