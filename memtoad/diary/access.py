"""What has to hold before the diary's files are opened. Hooks call this, so it stays light."""

from __future__ import annotations

import os

from memtoad import files, symlinks
from memtoad.diary import lock
from memtoad.errors import MemtoadError
from memtoad.project import PLACES, USUAL_FILES, DiaryFiles, Project


def prepare(project: Project) -> None:
    """Settle a save that was cut short, and refuse a diary that must not be opened."""
    require_reachable(project)
    if lock.has_journal(project):
        # Writing needs the diary's parsers, which take longer to import than most hooks run.
        from memtoad.diary.write import journal

        with lock.locked(project):
            journal.settle(project)


def due_to_move(project: Project) -> Project | None:
    """Return the work tree in which a pull or a checkout has `left_behind` a file, if one has."""
    if project.is_linked and project.home != project.spare_home:
        project = Project.at(project.home)  # which holds the ignored files of all work trees
    if project.is_linked or not project.config.installed or not project.can_keep_state:
        return None
    remember_place(project, project.diary.folder)
    return project if left_behind(project) else None


def remember_place(project: Project, folder: str) -> None:
    """Note a folder of the diary's, and whether the diary is in the git folder."""
    known = files.read_state(project.common_path(PLACES))
    places = dict(known)
    if folder not in (USUAL_FILES.folder, *known.get("folders", [])):
        places["folders"] = [*known.get("folders", []), folder]
    if project.config.is_traceless:
        places["traceless"] = True
    if places != known:
        files.write_state(project.common_path(PLACES), places)


def left_behind(project: Project) -> list[tuple[str, str]]:
    """Return the path of each ignored file that lies in a former place, and its name today."""
    found = []
    for name in project.ignored_diary_files:
        formers = [DiaryFiles.within(folder).counterpart(name) for folder in project.diary_folders]
        # Linked work trees write in the spare home while the main one cannot hold the file.
        for path in (*map(project.path, formers), project.spare_path(name)):
            if path == project.diary_path(name) or not os.path.isfile(path):
                continue
            # What lies behind a link may be the file of today, or another clone's too.
            is_own = os.path.realpath(path) == path != os.path.realpath(project.diary_path(name))
            former = project.relative(path) or name
            if is_own and not project.tracks(former) and not project.tracks(name):
                found.append((path, name))
    return found


def require_reachable(project: Project) -> None:
    """Refuse a tracked link out of the clone, anything but a file, and a sparse checkout."""
    for name in project.diary:
        symlinks.require_followable(project, project.diary_path(name))
        files.require_regular(project.diary_path(name))
    require_checked_out(project)


def require_checked_out(project: Project) -> None:
    """Refuse a diary that git holds but a sparse checkout leaves out. It would look empty."""
    if not project.git_dir or not os.path.exists(f"{project.git_dir}/info/sparse-checkout"):
        return
    missing = [name for name in project.diary if not os.path.lexists(project.diary_path(name))]
    if not missing:
        return
    listed = project.git.paths("ls-files", "-t", "--", *missing)
    if any(line.startswith("S ") for line in listed):  # git's mark for a file that it skips
        raise MemtoadError(
            "sparse_checkout",
            "This project has a diary, but your sparse checkout leaves it out. Run "
            f"`git sparse-checkout add {project.prefix}{project.diary.folder} "
            f"{project.prefix}.claude` "
            f"in {project.top}.",
        )
