"""What the predictor answers with."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.gate.rule import Miss
from memtoad.guards.guard import Guard
from memtoad.guards.patches import FilePatch
from memtoad.project import Project


class PredictedCommit(NamedTuple):
    """A commit that a command would certainly make."""

    project: Project
    miss: Miss | None  # a waived commit has none
    waived: bool  # by its message or variable, or since it concludes a merge or the like
    guards: list[Guard]  # those that may watch its files
    patches: list[FilePatch]  # empty unless there are such guards
