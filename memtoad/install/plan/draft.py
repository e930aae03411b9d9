"""A plan while its parts are being added."""

from __future__ import annotations

from typing import NamedTuple

from memtoad import files
from memtoad.install.shared_files.edits import Edits
from memtoad.project import Project


class Draft(NamedTuple):
    """The edits so far, and what the user should know about them."""

    project: Project
    edits: Edits
    notices: list[str]
    off_limits: list[str]  # in private mode, the files that git tracks

    @property
    def is_private(self) -> bool:
        """Whether git is to track none of Memtoad's files."""
        return self.project.config.gitignore_mode == "private"

    def may_edit(self, name: str) -> bool:
        """Say whether a file may get Memtoad's part. If not, a notice says why."""
        if name in self.off_limits:
            self.notices.append(f"{name} is tracked, so private mode leaves it alone.")
            return False
        return self.can_see(name)

    def can_see(self, name: str) -> bool:
        """Say whether a file is free of a sandbox's mask. If not, a notice says so."""
        if files.is_masked(self.project.path(name)):
            self.notices.append(f"A sandbox hides {name}. Run `doctor --fix` outside it.")
            return False
        return True
