"""The texts that Copier renders for the installer to put into the user's files."""

from __future__ import annotations

import re

from memtoad import files, symlinks
from memtoad.errors import MemtoadError
from memtoad.project import ENGINE, Project

FILE = f"{ENGINE}/fragments.txt"
# A diary file's starter has the name of that file.
ROOT_BLOCK = "block.md"
IGNORE_RULES = "gitignore"
LICENCE = "licence"


def read(project: Project, name: str) -> str:
    """Return a fragment, which has to be there."""
    text = find(project, name)
    if not text:
        raise MemtoadError(
            "not_installed", f"{FILE} is missing or damaged. Run `copier recopy --trust`."
        )
    return text


def find(project: Project, name: str) -> str:
    """Return a fragment, or nothing for a diary that Copier did not set up."""
    path = project.installation.path(FILE)
    symlinks.require_followable(project.installation, path)
    found = re.search(
        rf"^=== {re.escape(name)}\r?\n(.*?)(?=^=== |\Z)", files.read_text(path) or "", re.M | re.S
    )
    if not found:
        return ""
    if name in (ROOT_BLOCK, IGNORE_RULES):
        return found[1].replace("<diary>", project.config.diary_dir)
    return found[1]
