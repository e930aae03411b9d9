"""What one run of the wizard works on."""

from dataclasses import dataclass
from pathlib import Path

from memtoad.project import Project
from memtoad_tools.wizard.questions import Answers
from memtoad_tools.wizard.source import Source


@dataclass(frozen=True)
class Job:
    """`recorded` holds the answers of an earlier run, and `scratch` lasts as long as this one."""

    project: Project
    source: Source
    answers_file: str
    recorded: Answers | None
    scratch: Path

    @property
    def first(self) -> bool:
        """Whether this is an install, and no update."""
        return self.recorded is None
