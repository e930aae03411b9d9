"""Putting the engine's archive and scripts into a project, and comparing them with their source.

Nobody edits these, so they need none of Copier's merging.
"""

from __future__ import annotations

import io
import os
import zipfile

from memtoad import files, symlinks
from memtoad.config import Delivery
from memtoad.install import engine_copy
from memtoad.install.engine_copy import ARCHIVE
from memtoad.project import Project


def wanted_copies(template: str, delivery: Delivery) -> dict[str, bytes]:
    """Map each file that a project should get to its bytes."""
    if delivery == "plugin":
        return {}
    return engine_copy.packaged(os.path.join(template, "memtoad"))


def plan_copies(project: Project, wanted: dict[str, bytes]) -> dict[str, bytes | None]:
    """Map each file that differs to its new bytes, or to None when it is no longer wanted."""
    planned: dict[str, bytes | None] = {}
    for name in engine_copy.code_files(project):
        symlinks.require_followable(project, project.path(name))
        if files.read_bytes(project.path(name)) != wanted.get(name):
            files.require_writable(project.path(name))
            planned[name] = wanted.get(name)
    return planned


def write_copies(project: Project, planned: dict[str, bytes | None]) -> None:
    """Carry out `plan_copies`."""
    contents = {project.path(name): data for name, data in planned.items()}
    files.write_all(contents, writer="install")
    engine_copy.remove_bytecode(project)
    for path, data in contents.items():
        if data is None:
            files.remove_empty_folders(os.path.dirname(path), project.root)


def differences(project: Project, engine: str) -> list[str]:
    """Return what in a project's copy is not as the source in a folder would make it."""
    members = engine_copy.source_members(engine)
    archive = files.read_bytes(project.path(ARCHIVE)) or b""
    # Its files are compared, since another zlib may compress them into other bytes.
    present = _unzipped(archive, members)
    differing = [
        name for name in sorted({*members, *present}) if present.get(name) != members.get(name)
    ]
    names = [f"{ARCHIVE}: {name}" for name in differing] if present else [ARCHIVE]
    for name, text in engine_copy.texts_beside(members, archive).items():
        if engine_copy.read_with_lf(project.path(name)) != text:
            names.append(name)
    return names


def _unzipped(archive: bytes, expected: dict[str, bytes]) -> dict[str, bytes]:
    """Read no more of a file than it takes to see a difference. A damaged archive is empty."""
    members = {}
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            for name in opened.namelist():
                with opened.open(name) as member:
                    members[name] = member.read(len(expected.get(name, b"")) + 1)
    except Exception:  # zipfile and zlib have a different error for each kind of damage
        return {}
    return members
