"""The texts that Copier renders for the installer to put into the user's files."""

from __future__ import annotations

import re

from memtoad import files, symlinks
from memtoad.errors import MemtoadError
from memtoad.project import ENGINE, Project

FILE = f"{ENGINE}/fragments.txt"
OLD_FOLDER = f"{ENGINE}/rendered"  # where releases up to 1.1.0 had a file for each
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
    text = _text(project.installation, FILE)
    if not text:  # an update begins with a trial on what the last release left
        old_name = "block-0.md" if name == ROOT_BLOCK else name
        return _text(project.installation, f"{OLD_FOLDER}/{old_name}")
    found = re.search(rf"(?ms)^=== {re.escape(name)}\r?\n(.*?)(?=^=== |\Z)", text)
    if not found:
        return ""
    if name in (ROOT_BLOCK, IGNORE_RULES):
        return found[1].replace("<diary>", project.config.diary_dir)
    return found[1]


def _text(project: Project, name: str) -> str:
    symlinks.require_followable(project, project.path(name))
    return files.read_text(project.path(name)) or ""
