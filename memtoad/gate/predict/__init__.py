"""Working out what a shell command would commit, without running it.

The predictor follows a few plain steps and stops at the first that it does not know. What it
leaves open is for the hook that runs after the command. It is frozen: teach it no new form.
"""

from __future__ import annotations

import contextlib
import re

from memtoad.gate.predict.dry_run import PredictedCommit
from memtoad.gate.predict.git_calls import GitCalls
from memtoad.gate.predict.shell_state import Allowance, ShellState, UnsureError, Writes
from memtoad.gate.predict.walk import Walker
from memtoad.git import GitError
from memtoad.shell.parser import ParseError, parse

__all__ = ["PredictedCommit", "predict_commits"]

_TAKES_BACK = r"--amend|\bgit(?: +-[Cc] +\S+)* +(?:reset|update-ref)\b"


def predict_commits(command: str, cwd: str, launch_folder: str = "") -> list[PredictedCommit]:
    """Return the commits that `command` would certainly make, in order."""
    with contextlib.ExitStack() as cleanup:
        writes = Writes()
        git_calls = GitCalls(cleanup, writes, launch_folder)
        try:
            Walker(git_calls, writes).run(parse(command), ShellState(cwd, {}, Allowance()))
        except (UnsureError, ParseError, GitError, RecursionError, OSError):
            if re.search(_TAKES_BACK, command):  # the rest may repair a commit that we have seen
                return []
        return git_calls.commits
