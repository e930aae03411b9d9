"""The skills that Copier rendered into a project, which the user may edit."""

from __future__ import annotations

import hashlib
import os

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project

FOLDER = ".claude/skills/"


def installed_files(project: Project) -> list[str]:
    """Return the files of the skills that Memtoad installed."""
    return [f".claude/{path}" for path in project.config.shipped if path.startswith("skills/")]


def folder_of(name: str) -> str:
    """Return the folder of the skill that a file belongs to."""
    skill, _, _ = name.removeprefix(FOLDER).partition("/")
    return FOLDER + skill


def checksum(data: bytes) -> str:
    """Return the form in which config.json records a file as it was shipped."""
    return hashlib.sha1(with_lf(data)).hexdigest()


def with_lf(data: bytes) -> bytes:
    """Undo a checkout with core.autocrlf."""
    return data.replace(b"\r\n", b"\n")


def checksums(project: Project) -> dict[str, str]:
    """Map each file that Copier rendered to its `checksum`. A damaged config.json knows none."""
    try:
        config = project.config
    except MemtoadError:
        return {}
    return {f".claude/{path}": config.checksums.get(path, "") for path in config.shipped}


def edited_folders(project: Project) -> list[str]:
    """Return the folder of each skill in which a file was changed or added."""
    as_shipped = checksums(project)
    edited = set()
    for skill in set(map(folder_of, installed_files(project))):
        for folder, _, names in os.walk(project.path(skill)):
            for name in names:
                path = os.path.join(folder, name)
                shipped = as_shipped.get(project.relative(path) or "")
                if not shipped or checksum(files.read_bytes(path) or b"") != shipped:
                    edited.add(skill)
    return sorted(edited)
