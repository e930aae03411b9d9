"""The command that a briefing or a hook tells an agent to open entries with."""

from __future__ import annotations

import os
import shlex

from memtoad.project import ENGINE, Project

_RUNNING_ENGINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def command_for(project: Project) -> str:
    """Return the words before `show` or `search`. They work from any folder of the project."""
    engine = project.path(ENGINE)
    if not os.path.isfile(os.path.join(engine, "__main__.py")):
        engine = _RUNNING_ENGINE
    return f"python3 {shlex.quote(engine)}"
