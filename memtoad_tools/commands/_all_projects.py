"""What `brief` and `search` share under --all-projects."""

import os
import sys

from memtoad.errors import MemtoadError
from memtoad.project import Project, find_project
from memtoad.text.printing import printable


def starting_point() -> Project | None:
    """With --all-projects, a command also works outside any project."""
    # The registry loads pydantic, which takes longer than a plain search does.
    from memtoad_tools.cross_project.registry import registered

    project = find_project(os.getcwd())
    if not registered():
        advice = "No projects are registered. Add one with `memtoad projects add FOLDER`."
        if project is None:
            raise MemtoadError("no_diary", f"There is no diary in {os.getcwd()}. {advice}")
        warn([advice])
    return project


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(printable(f"memtoad: warning: {warning}"), file=sys.stderr)
