"""Bringing back a file that has gone missing, without being asked."""

from __future__ import annotations

import os

from memtoad import files, symlinks
from memtoad.diary import access
from memtoad.diary.backups import keeping, versions
from memtoad.diary.backups.versions import Version
from memtoad.diary.lock import locked
from memtoad.project import CONFIG, Project, find_project, find_repository

_UNINSTALLED = "uninstalled"  # a mark among the versions


def find_even_if_wiped(start: str) -> Project | None:
    """Return the project at or above `start`, though `git clean` may have left none of it."""
    if project := find_project(start):
        return project
    folder = os.path.realpath(start)
    repository = find_repository(folder)
    if repository is None:
        return None
    top, _ = repository
    while True:
        project = Project.at(folder)
        if has_versions(project) or _missing_with_copy(project):
            # Without a config, an added work tree cannot tell that it shares the main one's files.
            return Project.at(project.home) if os.path.isdir(project.home) else project
        if folder == top:
            return None
        folder = os.path.dirname(folder)


def lost_files(project: Project) -> list[str]:
    """Return the ignored files that are missing and can be brought back."""
    missing = _missing_with_copy(project)
    if not missing or _was_uninstalled(project):
        return []
    return [name for name in missing if keeping.kind_of(project, name) == "ignored"]


def bring_back(project: Project, seconds: float = 60) -> list[str]:
    """Restore the `lost_files`, and return what the user has to be told."""
    moved = access.follow_move(project)  # a file that was only left behind is not lost
    if not lost_files(project):
        return moved
    with locked(project, seconds):
        notices = _restore_all(project, lost_files(project))
    if notices and not os.path.exists(project.installation.path(CONFIG)):
        notices.append("Memtoad's own files are not here. `memtoad init .` installs them again.")
    return moved + notices


def before_install(project: Project) -> list[str]:
    """Restore what a starter would take the place of, and keep the files as they are."""
    if not project.git_dir:
        return []
    moved = access.follow_move(project)
    with locked(project):
        files.remove(_mark_path(project))
        names = lost_files(project)
        if not project.has_diary():  # the ignore rules may have gone with it
            missing = _missing_with_copy(project)
            names = [name for name in missing if not keeping.is_tracked(project, name)]
        notices = _restore_all(project, names)
        keeping.keep_changes(project)
        # After a switch of mode, git tracks these until the user runs `git rm --cached`, and
        # from then on any checkout may remove them.
        for name in project.ignored_diary_files:
            if not _is_old_branch(project, name):
                keeping.keep(project, name, "ignored")
    return moved + notices


def before_uninstall(project: Project) -> None:
    """Keep the files a last time. Whoever deletes them from here on means it."""
    if not project.git_dir:
        return
    with locked(project):
        keeping.keep_changes(project)
        if has_versions(project):
            files.create(_mark_path(project))
        else:
            files.remove(versions.folder(project))


def has_versions(project: Project) -> bool:
    """Say whether any version of any file is kept."""
    return any(versions.versions_of(project, name) for name in project.diary)


def _is_old_branch(project: Project, name: str) -> bool:
    """Say whether a tracked file's text comes from before the ignored text that is kept."""
    latest = _latest(project, name)
    if latest is None or not keeping.is_tracked(project, name):
        return False
    committed = project.git.ask("log", "-1", "--format=%ct", "--", name)
    return bool(committed) and int(committed) < os.path.getmtime(latest.path)


def _restore_all(project: Project, names: list[str]) -> list[str]:
    notices = []
    for name in names:
        keeping.adopt_undo_copy(project, name)
        if version := _latest(project, name):
            symlinks.require_followable(project, project.diary_path(name))
            files.write_all({project.diary_path(name): version.read()})
            notices.append(
                f"{name} was missing, and is restored from the copy of {version.day} "
                f"{version.time}. `{project.command} restore` lists every copy."
            )
    return notices


def _missing_with_copy(project: Project) -> list[str]:
    if not project.git_dir:
        return []
    missing = [name for name in project.diary if not os.path.lexists(project.diary_path(name))]
    return [name for name in missing if _has_copy(project, name)]


def _has_copy(project: Project, name: str) -> bool:
    if keeping.undo_copy(project, name):
        return True
    latest = _latest(project, name)
    return latest is not None and latest.size > 0  # an emptied file was a fresh start


def _latest(project: Project, name: str) -> Version | None:
    ignored = versions.of_kind(versions.versions_of(project, name), "ignored")
    return ignored[-1] if ignored else None


def _was_uninstalled(project: Project) -> bool:
    return os.path.exists(_mark_path(project)) and not project.config.installed


def _mark_path(project: Project) -> str:
    return os.path.join(versions.folder(project), _UNINSTALLED)
