"""`commit-mode`."""

from __future__ import annotations

import os
from argparse import Namespace

from memtoad.commands import Result
from memtoad.diary import access
from memtoad.gate.commit_mode import choose_mode
from memtoad.project import DIARY_FILES, current_project


def run(args: Namespace) -> Result:
    project = current_project()
    access.prepare(project)
    chosen = choose_mode(project)
    lines = [f"{chosen.mode}: {'; '.join(chosen.reasons)}."]
    if chosen.stage:
        paths = [os.path.relpath(project.path(name)).replace(os.sep, "/") for name in chosen.stage]
        lines.append(f"Stage with: git add -- {' '.join(paths)}")
    else:
        lines.append("There is nothing to stage.")
    if len(chosen.stage) < len(DIARY_FILES):
        lines.append(
            "The other diary files are git-ignored. Updating one still satisfies the gate."
        )
    return Result(chosen._asdict(), "\n".join(lines))
