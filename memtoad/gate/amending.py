"""What an amend is judged by, and how a git hook finds out that it has one. Git does not say."""

from __future__ import annotations

import os
import time

from memtoad import files
from memtoad.gate.rule import Changes
from memtoad.project import Project

_FRESH_SECONDS = 2  # a new commit's author date is at most this old when its hook runs


def brought_in(project: Project, whole: Changes, new: Changes) -> Changes:
    """Return what an amend answers for: its `new` changes, with the `whole` commit's diary."""
    return {name: status for name, status in whole.items() if name in new or name in project.diary}


def is_amending(project: Project) -> bool:
    """Go by the author date that git hands to the hook, which an amend takes from HEAD."""
    given = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@").partition(" ")[0]  # `@SECONDS ZONE`
    if not given or given != project.git.ask("log", "-1", "--no-show-signature", "--format=%at"):
        return False
    # Two commits can share a second, so look at git's arguments where the system shows them.
    if argv := _calling_git():
        return b"--amend" in argv
    return int(given) < time.time() - _FRESH_SECONDS


def _calling_git() -> list[bytes]:
    """Return the arguments of the nearest git among our ancestors, if /proc has them."""
    process = str(os.getppid())
    while status := files.read_bytes(f"/proc/{process}/stat"):
        argv = (files.read_bytes(f"/proc/{process}/cmdline") or b"").split(b"\0")
        if os.path.basename(argv[0]) == b"git":
            return argv
        _state, parent, *_ = status.rpartition(b")")[2].split()  # `PID (NAME) STATE PARENT ...`
        process = parent.decode()
    return []
