"""The texts that Copier renders for the installer to put into the user's files."""

from __future__ import annotations

from memtoad import files, symlinks
from memtoad.errors import MemtoadError
from memtoad.project import RENDERED, Project

ROOT_BLOCK = "block-0.md"
IGNORE_RULES = "gitignore"


def read(project: Project, name: str) -> str:
    """Return a fragment, which has to be there."""
    path = project.path(f"{RENDERED}/{name}")
    symlinks.require_followable(project, path)
    text = files.read_text(path)
    if text is None:
        raise MemtoadError(
            "not_installed", f"{RENDERED}/{name} is missing. Run `copier recopy --trust`."
        )
    return text
