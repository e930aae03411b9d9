"""Working out what a shell command would commit, without running it."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

from memtoad.gate.predict.commit import PredictedCommit
from memtoad.gate.predict.git_calls import GitCalls
from memtoad.gate.predict.shell_state import ShellState
from memtoad.gate.predict.unsure import UnsureError
from memtoad.gate.predict.walk import Walker
from memtoad.git import GitError
from memtoad.project import Project
from memtoad.shell.parser import parse
from memtoad.shell.scanner import ParseError

__all__ = ["PredictedCommit", "predict_commits"]

_SECONDS = 8  # the answer has to come before the host gives up on the hook


def predict_commits(
    command: str,
    cwd: str,
    launch_folder: str = "",
    wants_patches: Callable[[Project], bool] = lambda _: False,
) -> list[PredictedCommit]:
    """Return the commits that `command` would certainly make, in order."""
    with contextlib.ExitStack() as cleanup:
        git_calls = GitCalls(cleanup, launch_folder, wants_patches)
        walker = Walker(git_calls, deadline=time.monotonic() + _SECONDS)
        try:
            walker.subshell(parse(command), ShellState(cwd))
        except (UnsureError, ParseError, GitError, RecursionError, OSError):
            if "--amend" in command:  # the part that we could not follow may repair an earlier miss
                return []
        return git_calls.commits()
