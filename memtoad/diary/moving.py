"""Moving the diary to the place that the config gives it.

Kept versions, the undo record and the counts go by a file's own name, so they need no moving.
Each file moves in one rename, and whatever is still in an old place is what is left to do.
"""

from __future__ import annotations

import os
import re
import shutil

from memtoad import exclude, files, symlinks
from memtoad.diary import access, lock, versions
from memtoad.diary.lock import locked
from memtoad.diary.read.entries import parse_entries
from memtoad.diary.read.session import parse_session
from memtoad.diary.read.starter import is_starter
from memtoad.diary.read.unread import unread_text
from memtoad.diary.write.journal import UNDO
from memtoad.errors import MemtoadError
from memtoad.project import PLACES, USUAL_FILES, DiaryFiles, Project

_RELATIVE_LINK = re.compile(r"\]\(<?\.\.?/")


def gather(project: Project) -> list[str]:
    """Move the diary from wherever it was before the answers changed. Returns notices."""
    today, *former = project.diary_folders
    for folder in former:
        if any(os.path.isfile(project.path(name)) for name in DiaryFiles.within(folder)):
            return move_diary(project, folder)
    return move_diary(project, today)


def require_movable(project: Project, old_dir: str, new_dir: str) -> None:
    """Refuse a move that could lose or hide text. Nothing is written."""
    if old_dir == new_dir:
        return
    journal = project.path(f"{lock.sandbox_state(old_dir)}/{lock.JOURNAL}")
    if os.path.exists(journal) or lock.has_journal(project):
        raise _refusal(f"A save was cut short. Run `{project.command} status` to settle it")
    for folder in _with_parents(new_dir):
        if os.path.lexists(project.path(folder)) and not os.path.isdir(project.path(folder)):
            raise _refusal(f"{folder} is not a folder. Choose another diary_dir")
    for old, new in zip(DiaryFiles.within(old_dir), DiaryFiles.within(new_dir)):
        source, target = project.path(old), project.path(new)
        symlinks.require_followable(project, target)
        if not os.path.lexists(source) or _is_same_place(source, target):
            continue
        if os.path.realpath(source) != source:
            raise _refusal(f"{old} lies behind a link. Move the link to {new} yourself")
        texts = {_written_text(source), _written_text(target)} - {""}
        if len(texts) > 1:
            raise _refusal(f"{new} exists, with other text than {old}. Join the two, or remove one")


def move_diary(project: Project, old_dir: str) -> list[str]:
    """Move the three files from `old_dir`, or from the git folder, to where the config says.

    Returns what the user has to be told. Running it again finishes a move that was killed.
    """
    require_movable(project, old_dir, project.diary.folder)
    notices = []
    with locked(project):
        access.remember_place(project, old_dir)
        access.remember_place(project, project.diary.folder)
        places = files.read_state(project.common_path(PLACES))
        leaves_git_folder = places.get("traceless") and not project.config.is_traceless
        for old, name in zip(DiaryFiles.within(old_dir), project.diary):
            if project.is_linked and project.diary_path(name) != project.path(name):
                continue  # it is the main work tree's, and follows when that has the new answer
            notices += _move(project, project.path(old), name)
            if leaves_git_folder:
                notices += _move(project, project.spare_path(name), name)
        if leaves_git_folder:
            files.write_state(project.common_path(PLACES), {**places, "traceless": False})
    return notices


def fetch_left_behind(project: Project) -> list[str]:
    """Move the ignored files, which git leaves where they are when it moves the others."""
    notices = []
    with locked(project):
        for path, name in access.left_behind(project):
            notices += _move(project, path, name)
    return notices


def _move(project: Project, source: str, name: str) -> list[str]:
    target = project.diary_path(name)
    if not os.path.isfile(source) or _is_same_place(source, target):
        return []
    symlinks.require_followable(project, target)
    exclude.follow_mode(project)  # first, so that git never sees an ignored file
    if name in project.ignored_diary_files and project.relative(target) == name:
        _require_ignored(project, name)
    _take_sandbox_undo(project, os.path.dirname(source))
    moving, there = _written_text(source), _written_text(target)
    notices = [f"Moved {_shown(project, source)} to {_shown(project, target)}."]
    if os.path.exists(target) and moving in ("", there):
        os.remove(source)
        notices = []
    elif there:  # an older release, on an older branch, went on writing in the old place
        versions.add(project, name, moving.encode(), "local")
        os.remove(source)
        notices = [
            f"{_shown(project, source)} had other text than {_shown(project, target)}, which "
            f"stays as it is. That text is kept as a version: see `{project.command} restore`."
        ]
    else:
        files.make_folder(os.path.dirname(target))
        shutil.move(source, target)  # the git folder may be on another drive
    if notices and _RELATIVE_LINK.search(moving):
        notices.append(f"{name} has links that start from its old folder. Correct them.")
    if project.relative(source) and source != project.spare_path(name):
        files.remove_empty_folders(os.path.dirname(source), project.root)
    return notices


def _require_ignored(project: Project, name: str) -> None:
    if project.git_dir and not project.tracks(name) and not project.git.ignored([name]):
        raise _refusal(f"Git would not ignore {name}. Remove the `!` rule that lets it in")


def _take_sandbox_undo(project: Project, folder: str) -> None:
    """A sandbox's undo record lies beside the diary, and holds its text."""
    state = lock.sandbox_state(folder)
    undo = os.path.join(state, UNDO)
    if not os.path.isdir(undo) or os.path.exists(os.path.join(state, lock.JOURNAL)):
        return
    if project.git.ask("ls-files", "--", state):  # it came with the repository, and is not ours
        return
    files.remove(project.clone_path(UNDO))
    files.make_folder(project.clone_path(""))
    shutil.move(undo, project.clone_path(UNDO))
    files.remove(state)


def _written_text(path: str) -> str:
    """Return a file's text, unless it is missing or nobody has written in it."""
    text = files.read_text(path) or ""
    if not is_starter(text) or unread_text(path, text):
        return text
    # Someone who writes by hand may leave the starter's sentinel in place.
    if os.path.basename(path) == os.path.basename(USUAL_FILES.session):
        session = parse_session(text)
        return text if session.state or session.notes or session.open_items else ""
    return text if parse_entries("lesson", text) else ""  # both kinds read alike


def _is_same_place(source: str, target: str) -> bool:
    """Two spellings may name one file, through a link or where letter case does not count."""
    return os.path.exists(source) and os.path.exists(target) and os.path.samefile(source, target)


def _with_parents(folder: str) -> list[str]:
    names = folder.split("/")
    return ["/".join(names[: count + 1]) for count in range(len(names))]


def _shown(project: Project, path: str) -> str:
    return project.relative(path) or path


def _refusal(reason: str) -> MemtoadError:
    return MemtoadError("cannot_move", f"The diary cannot move. {reason}, and run this again.")
