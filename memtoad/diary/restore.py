"""Going back: putting a version in place, taking back the last save, and destroying old text."""

from __future__ import annotations

import glob
import os

from memtoad import files
from memtoad.diary import access, committed, lock, versions
from memtoad.diary.merge.merger import merge_texts
from memtoad.diary.read.starter import without_starter
from memtoad.diary.store import Diary
from memtoad.diary.versions import Version
from memtoad.diary.write import disk, journal
from memtoad.diary.write.consent import current_session
from memtoad.diary.write.journal import Revision
from memtoad.diary.write.session_editor import BLANK
from memtoad.errors import MemtoadError
from memtoad.project import Project, cache_home, is_session_file
from memtoad.text import diff, markdown

# What holds or names diary text in a work tree's state. The last two are from 1.1.0.
_COPIES = ("refused", journal.LAST_SAVE, versions.OLD_UNDO, "report.html", "carried", "authorship")


def find_version(project: Project, name: str, number: int | None) -> Version:
    """Return a version by its number, or else the latest."""
    kept = versions.versions_of(project, name)
    if number is not None:
        kept = [version for version in kept if version.number == number]
    else:
        kept = versions.versions_of(project, name, versions.kind_of(project, name)) or kept
    if not kept:
        which = "latest version" if number is None else f"version {number}"
        raise MemtoadError("no_version", f"{name} has no {which}. `restore` lists them.")
    # The damage itself is the newest version when a session has started since.
    lost_half = len(kept) > 1 and kept[-1].size < kept[-2].size / 2
    if lost_half and kept[-1].is_text_of(project.diary_path(name)):
        kept.pop()
    if number is None and kept[-1].kind == "local" and project.git.commit_id("HEAD"):
        _require_committed_entries(project, kept[-1])
    return kept[-1]


def _require_committed_entries(project: Project, version: Version) -> None:
    """A pull takes no version, so the latest one can be behind the last commit."""
    kept = Diary({version.name: version.read().decode(errors="replace")}, project.diary)
    entries = committed.at_revision(project, "HEAD").diary.entries
    lacking = [one for one in entries if one.file == version.name and one.key not in kept.by_key]
    if lacking:
        raise MemtoadError(
            "no_version",
            f"The latest version lacks {lacking[0].slug}, which the last commit has. Restore "
            f"{version.name} with git, and copy what you need from `restore {version.name} "
            f"{version.number} --show`.",
        )


def restore(project: Project, version: Version, *, dry_run: bool) -> tuple[str, Version | None]:
    """Put a version in its file's place. Returns the diff, and the version that keeps what was."""
    name = version.name
    content = version.read()  # first, because keeping another version may prune it
    if dry_run:
        access.require_reachable(project)
        return _checked_diff(project, version, content), None
    with disk.locked(project):
        change = _checked_diff(project, version, content)
        if files.read_bytes(project.diary_path(name)) == content:
            return change, None
        replaced = versions.keep(project, name)
        files.write_all({project.diary_path(name): content})
        versions.keep(project, name)
    return change, replaced


def undo(project: Project, *, dry_run: bool = False) -> str:
    """Take back the last save, keeping later edits to other text. Returns the diff."""
    if dry_run:
        with disk.locked(project):
            return disk.unified_diff(_plan_undo(project))
    return disk.unified_diff(disk.change(project, lambda: _plan_undo(project), undoable=False))


def purge(project: Project) -> None:
    """Destroy every copy of the diary's text, and then keep the present text afresh."""
    if not project.can_keep_state:
        raise MemtoadError("read_only", "The copies are read-only here. Purge outside the sandbox.")
    with disk.locked(project):
        copies = _copies(project)
        for path in copies:
            files.remove(path)
        stuck = [path for path in copies if os.path.lexists(path)]
        for name in project.diary:
            versions.keep(project, name)
    if stuck:
        raise MemtoadError("write_failed", f"Cannot delete {', '.join(stuck)}. Delete it by hand.")


def _copies(project: Project) -> list[str]:
    trees = [project]
    if project.git_dir:
        trees += [Project.at(project.home), *project.linked_projects()]
    paths = [versions.folder(project), *map(project.common_path, _COPIES)]
    for tree in trees:
        paths += [tree.cache_path(""), *map(tree.clone_path, _COPIES)]
        paths.append(lock.sandbox_path(tree, journal.UNDO))
    # Nothing says which clone a session served, or whose a removed work tree's index was. Both
    # are made again when they are needed, so those of every project go.
    caches = glob.escape(cache_home())
    for pattern in ("sessions", "*/index*.sqlite*", "*/builds/*/index*.sqlite*"):
        paths += glob.glob(os.path.join(caches, pattern))
    return paths


def _checked_diff(project: Project, version: Version, content: bytes) -> str:
    name = version.name
    if version.kind == "ignored" and project.tracks_diary_file(name):
        raise MemtoadError(
            "tracked",
            f"Version {version.number} was kept out of git, and git tracks {name} here. "
            "Return to a branch that ignores it, or copy what you need from --show.",
        )
    now = files.read_bytes(project.diary_path(name)) or b""
    # A damaged file is a reason to restore, so it must not stop the diff.
    return diff.unified(name, now.decode(errors="replace"), content.decode(errors="replace"))


def _plan_undo(project: Project) -> list[Revision]:
    texts = disk.read_for_writing(project)
    revisions = []
    last = journal.last_save(project)
    session = current_session()
    if last.revisions and session and last.session not in (None, session):
        raise MemtoadError(
            "other_session",
            "The last save is not this session's, so nothing was taken back. Correct your own "
            "text with another save. The user can still run `undo` in a terminal.",
        )
    for saved in last.revisions:
        now = texts.get(saved.name)
        revisions.append(Revision(saved.name, now, _reverted(saved, now or "")))
    if not revisions:
        raise MemtoadError(
            "nothing_to_undo", "There is no save to undo. For older changes, use `restore` or git."
        )
    return revisions


def _reverted(saved: Revision, now: str) -> str | None:
    if now == saved.after:
        return saved.before
    target = saved.before
    if target is None:  # the save made the file, which has been edited since and so has to stay
        target = BLANK if is_session_file(saved.name) else markdown.sections(saved.after or "")[0]
    # Both the later edits and the way back start from the saved text, so this is a merge.
    text, conflicts = merge_texts(saved.after or "", now, without_starter(target), strict=True)
    if conflicts or text == now or not now:
        raise MemtoadError(
            "edited_since",
            f"What the last save wrote in {saved.name} was edited since, so undoing it would lose "
            "that edit. Change the file by hand.",
        )
    return text
