"""The skills that Copier rendered into a project, which the user may edit."""

from __future__ import annotations

import hashlib
import os

from memtoad import files
from memtoad.config import Config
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
    return hashlib.sha1(data.replace(b"\r\n", b"\n")).hexdigest()


def shipped_checksums(config: Config) -> dict[str, str]:
    """Map each file's name in the project to its `checksum`."""
    return {f".claude/{path}": value for path, value in config.checksums.items()}


def edited_folders(project: Project) -> list[str]:
    """Return the folder of each skill in which a file was changed or added."""
    checksums = shipped_checksums(project.config)
    edited = set()
    for skill in set(map(folder_of, installed_files(project))):
        for folder, _, names in os.walk(project.path(skill)):
            for name in names:
                path = os.path.join(folder, name)
                shipped = checksums.get(project.relative(path) or "")
                if not shipped or checksum(files.read_bytes(path) or b"") != shipped:
                    edited.add(skill)
    return sorted(edited)
