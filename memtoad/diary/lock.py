"""The diary's lock, and the places that show a write under way, in a sandbox or outside."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project

JOURNAL = "journal"  # a folder in the clone's state, which exists only while a save is under way
_POLL_SECONDS = 0.01


@contextlib.contextmanager
def locked(project: Project, seconds: float = 60) -> Iterator[None]:
    """Keep other commands, in every work tree of the clone, from the diary and its versions."""
    with contextlib.ExitStack() as held:
        folder = project.common_git_dir if project.git_dir else project.root
        has_folder = _lock_folder(folder, seconds, held)
        # Windows and the first release know only the lock file, which a sandbox cannot write.
        if project.can_keep_state or not has_folder:
            held.enter_context(files.locked(project.common_path("diary.lock"), seconds))
        yield


def has_journal(project: Project) -> bool:
    """Say whether a save is under way or was cut short, so that the files may hold half of it."""
    return any(map(os.path.exists, (project.common_path(JOURNAL), sandbox_path(project, JOURNAL))))


def sandbox_state(folder: str) -> str:
    """Name the place of a sandbox's journal and undo record, which every command can reach."""
    return f"{folder}/.memtoad"


def sandbox_path(project: Project, name: str) -> str:
    """Return the stand-in for a part of the clone's state."""
    return project.path(f"{sandbox_state(project.diary.folder)}/{name}")


def _lock_folder(folder: str, seconds: float, held: contextlib.ExitStack) -> bool:
    """Lock a folder, which takes no right to write. Say whether the system can do that."""
    if sys.platform == "win32":
        return False
    import fcntl  # a hook with nothing to do takes no lock, and should not load it

    deadline = time.monotonic() + seconds
    descriptor = os.open(folder, os.O_RDONLY)
    held.callback(os.close, descriptor)
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                message = "Another memtoad command is writing the diary. Try again."
                raise MemtoadError("locked", message) from None
            time.sleep(_POLL_SECONDS)
        except OSError:  # as on some network drives
            return False
