"""What has to hold before the diary's files are opened. Hooks call this, so it stays light."""

from __future__ import annotations

import os

from memtoad import files, symlinks
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, Project

JOURNAL = "journal"  # a folder in the clone's state, which exists only while a save is under way
# In a sandbox the journal and the undo record go here, where every later command can find them.
SANDBOX_STATE = "diary/.memtoad"


def prepare(project: Project) -> None:
    """Settle a save that was cut short, and refuse a diary that must not be opened."""
    require_reachable(project)
    if has_journal(project):
        # Writing needs the diary's parsers, which take longer to import than most hooks run.
        from memtoad.diary.write import disk

        with disk.locked(project):
            pass  # whoever takes the lock settles the journal


def has_journal(project: Project) -> bool:
    """Say whether a save is under way or was cut short, so that the files may hold half of it."""
    return any(map(os.path.exists, (project.common_path(JOURNAL), sandbox_path(project, JOURNAL))))


def sandbox_path(project: Project, name: str) -> str:
    """Return the stand-in for a part of the clone's state."""
    return project.path(f"{SANDBOX_STATE}/{name}")


def require_reachable(project: Project) -> None:
    """Refuse a tracked link out of the clone, anything but a file, and a sparse checkout."""
    for name in DIARY_FILES:
        symlinks.require_followable(project, project.diary_path(name))
        files.require_regular(project.diary_path(name))
    require_checked_out(project)


def require_checked_out(project: Project) -> None:
    """Refuse a diary that git holds but a sparse checkout leaves out. It would look empty."""
    if not project.git_dir or not os.path.exists(f"{project.git_dir}/info/sparse-checkout"):
        return
    missing = [name for name in DIARY_FILES if not os.path.lexists(project.diary_path(name))]
    if not missing:
        return
    listed = project.git.paths("ls-files", "-t", "--", *missing)
    if any(line.startswith("S ") for line in listed):  # git's mark for a file that it skips
        raise MemtoadError(
            "sparse_checkout",
            "This project has a diary, but your sparse checkout leaves it out. Run "
            f"`git sparse-checkout add {project.prefix}diary {project.prefix}.claude` "
            f"in {project.top}.",
        )
