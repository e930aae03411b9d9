"""The engine and the hook scripts, which the installer copies into a project.

Nobody edits these, so they need none of Copier's merging. A list of the copies is kept beside
them, and only a listed file is ever deleted.
"""

from __future__ import annotations

import glob
import os

from memtoad import files, symlinks
from memtoad.config import Delivery
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import SCRIPT_PREFIX
from memtoad.project import ENGINE, Project
from memtoad.text.lines import split_lines

MANIFEST = f"{ENGINE}/copied.txt"
_MANIFEST_HEADER = "# The installer copied these files. An update replaces or deletes them."
# Black has no setting for one folder, and ruff drops ours when it is given `--config`.
_UNCHECKED = b"# ruff: noqa: PGH004, RUF100\n# ruff: noqa\n# fmt: off\n"
_SOURCES = ("memtoad/**/*", "hooks/memtoad_*.py")


def copied_files(project: Project) -> list[str]:
    """Return the files that the last install or update copied."""
    names = []
    for line in split_lines(files.read_text(project.path(MANIFEST)) or ""):
        name = line.strip()
        # Anyone can edit the list, so it has no say outside our own places.
        if name.startswith((f"{ENGINE}/", SCRIPT_PREFIX)) and ".." not in name:
            names.append(name)
    return names


def code_files(project: Project) -> list[str]:
    """Return the engine and the hook scripts. The first release had Copier render them."""
    rendered = [path for path in project.config.shipped if not path.startswith("skills/")]
    return [f".claude/{path}" for path in rendered] + copied_files(project)


def wanted_copies(template: str, delivery: Delivery) -> dict[str, bytes]:
    """Map each file that a project should get, the list included, to its bytes."""
    if delivery == "plugin":
        return {}
    wanted = {}
    for path in _source_paths(template):
        name = os.path.relpath(path, template).replace(os.sep, "/")
        data = files.read_bytes(path) or b""
        # The template may have been checked out with core.autocrlf.
        data = data.replace(b"\r\n", b"\n")
        if name.endswith(".py") and not data.startswith(_UNCHECKED):
            data = _UNCHECKED + data
        wanted[f".claude/{name}"] = data
    lines = [_MANIFEST_HEADER, *sorted(wanted)]
    wanted[MANIFEST] = "".join(f"{line}\n" for line in lines).encode()
    return wanted


def _source_paths(template: str) -> list[str]:
    paths = []
    for pattern in _SOURCES:
        paths += glob.glob(f"{glob.escape(template)}/{pattern}", recursive=True)
    return [path for path in paths if os.path.isfile(path) and not path.endswith((".pyc", ".pyo"))]


def plan_copies(project: Project, wanted: dict[str, bytes]) -> dict[str, bytes | None]:
    """Map each file that differs to its new bytes, or to None when it is no longer wanted."""
    copied = copied_files(project)
    ours = {MANIFEST, *copied}
    planned: dict[str, bytes | None] = {}
    for name in sorted({*ours, *wanted}):
        symlinks.require_followable(project, project.path(name))
        present = files.read_bytes(project.path(name))
        if present == wanted.get(name):
            continue
        # Without a list, what is there was rendered by a release that kept none.
        if present is not None and copied and name not in ours:
            raise MemtoadError(
                "in_the_way", f"{name} is your file, and Memtoad needs that name. Rename it."
            )
        files.require_writable(project.path(name))
        planned[name] = wanted.get(name)
    return planned


def write_copies(project: Project, planned: dict[str, bytes | None]) -> None:
    """Carry out `plan_copies`."""
    contents = {project.path(name): data for name, data in planned.items()}
    files.write_all(contents, durable=False)  # the template still has every byte
    for path, data in contents.items():
        if data is None:
            files.remove_empty_folders(os.path.dirname(path), project.root)
    if planned:
        remove_bytecode(project)


def remove_bytecode(project: Project) -> None:
    """Delete the engine's bytecode, which would keep the folders of deleted packages alive."""
    for folder, _, _ in os.walk(project.path(ENGINE), topdown=False):
        if os.path.basename(folder) == "__pycache__":
            files.remove(folder)
            files.remove_empty_folders(os.path.dirname(folder), project.root)
