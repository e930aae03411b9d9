"""`commit-mode`."""

from __future__ import annotations

import os
from argparse import Namespace

from memtoad.commands import Result
from memtoad.gate import mode
from memtoad.project import DIARY_FILES, current_project


def run(args: Namespace) -> Result:
    project = current_project()
    found = mode.commit_mode(project)
    here = [os.path.relpath(project.path(name)).replace(os.sep, "/") for name in found["stage"]]
    stage = f"Stage with: git add -- {' '.join(here)}" if here else "There is nothing to stage."
    if len(here) < len(DIARY_FILES):
        stage += "\nThe other diary files are git-ignored. Updating one still satisfies the gate."
    return Result(found, "\n".join([f"{found['mode']}: {'; '.join(found['reasons'])}.", stage]))
