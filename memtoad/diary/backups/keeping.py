"""Taking versions. Whoever calls a `keep` function holds the diary's lock."""

from __future__ import annotations

import contextlib
import os

from memtoad import files, symlinks
from memtoad.diary import access
from memtoad.diary.backups import pruning, versions
from memtoad.diary.backups.versions import Kind, Version
from memtoad.diary.lock import locked
from memtoad.errors import MemtoadError
from memtoad.project import Project


def is_tracked(project: Project, name: str) -> bool:
    """Say whether git tracks a diary file, in this work tree."""
    return bool(project.git.paths("ls-files", "--", name))


def kind_of(project: Project, name: str) -> Kind:
    """Say whose text a diary file holds at this moment, whether or not it exists."""
    if project.diary_path(name) != project.path(name):
        return "ignored"  # only such a file is taken from another folder
    if project.home != project.root:
        return "local"
    if project.git.ignored([name]):
        return "ignored"
    if name in project.ignored_diary_files and not is_tracked(project, name):
        return "ignored"  # the rule is missing, but no commit has the text either
    return "local"


def changed_files(project: Project) -> list[str]:
    """Return the files that changed since `keep_changes` saw them, without reading any."""
    if not project.git_dir or not project.can_keep_state:  # the next hook runs outside the sandbox
        return []
    seen = files.read_state(_seen_path(project))
    changed = []
    for name in project.diary:
        path = project.diary_path(name)
        if os.path.exists(path) and files.stamp(path) != seen.get(name):
            changed.append(name)
    return changed


def catch_up(project: Project, seconds: float = 60) -> None:
    """Call `keep_changes`, taking the lock only if there is something to do."""
    if changed_files(project):
        with locked(project, seconds):
            keep_changes(project)


def keep_changes(project: Project) -> None:
    """Keep each ignored file that was edited."""
    if access.has_journal(project):  # whoever settles the journal calls this next
        return
    for name in changed_files(project):
        stamp = files.stamp(project.diary_path(name))
        kind = kind_of(project, name)
        if kind == "ignored" or (project.home != project.root and project.git.ignored([name])):
            keep(project, name, kind)
        elif name in project.ignored_diary_files:
            continue  # `git rm --cached` is due, and will not change the stamp
        _remember(project, name, stamp)


def keep_written(project: Project, name: str, text: str | None) -> None:
    """Keep what Memtoad wrote. A tracked file counts too, as its new text is in no commit yet.

    A file that `undo` removed is kept as an empty one, so that it does not come back.
    """
    if not project.git_dir:
        return
    # The save has happened, and must not be reported as failed. `keep_changes` tries again.
    with contextlib.suppress(MemtoadError, OSError):
        _store(project, name, (text or "").encode(), kind_of(project, name))


def keep(project: Project, name: str, kind: Kind) -> Version | None:
    """Keep a file as it is, if it exists."""
    symlinks.require_followable(project, project.diary_path(name))
    content = files.read_bytes(project.diary_path(name))
    if content is None:
        return None
    if kind == "ignored":
        adopt_undo_copy(project, name)
    return _store(project, name, content, kind)


def undo_copy(project: Project, name: str) -> str | None:
    """Return the path of the last save's text, for a file that has no versions.

    The first release kept nothing else.
    """
    path = project.common_path(f"undo/{os.path.basename(name)}.after")
    if os.path.isfile(path) and not versions.versions_of(project, name):
        return path
    return None


def adopt_undo_copy(project: Project, name: str) -> None:
    """Make the `undo_copy` the first version, before a save replaces it."""
    path = undo_copy(project, name)
    if path is None:
        return
    if content := files.read_bytes(path):
        _store(project, name, content, "ignored")


def _store(project: Project, name: str, content: bytes, kind: Kind) -> Version:
    version = versions.add(project, name, content, kind)
    for old in pruning.surplus(versions.of_kind(versions.versions_of(project, name), kind)):
        files.remove(old.path)
    return version


def _remember(project: Project, name: str, stamp: str) -> None:
    path = _seen_path(project)
    files.make_folder(versions.folder(project), private=True)
    files.write_state(path, {**files.read_state(path), name: stamp})


def _seen_path(project: Project) -> str:
    """Each work tree has its own stamps. They lie among the versions, to be deleted with them."""
    return os.path.join(versions.folder(project), f"seen-{os.path.basename(project.git_dir)}.json")
