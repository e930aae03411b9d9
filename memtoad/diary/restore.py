"""Putting a chosen version of a diary file back."""

from __future__ import annotations

from typing import NamedTuple

from memtoad import files
from memtoad.diary.backups import keeping, versions
from memtoad.diary.backups.versions import Version
from memtoad.diary.write import disk
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.text import diff


class Restoration(NamedTuple):
    """`replaced` holds the text that made way, if there was any."""

    version: Version
    diff: str
    replaced: Version | None = None


def find_version(project: Project, name: str, number: int | None) -> Version:
    """Return a version by its number, or else the latest that differs from the file."""
    kept = versions.versions_of(project, name)
    if number is None:
        now = files.read_bytes(project.diary_path(name))
        for version in reversed(versions.of_kind(kept, keeping.kind_of(project, name))):
            if version.size and version.read() != now:
                return version
        raise MemtoadError(
            "no_version", f"No kept version of {name} differs from it. `restore` lists them."
        )
    for version in kept:
        if version.number == number:
            return version
    raise MemtoadError("no_version", f"{name} has no version {number}. `restore` lists them.")


def restore(project: Project, name: str, number: int | None, *, dry_run: bool) -> Restoration:
    """Replace a file with one of its versions, after keeping the file as it is."""
    if dry_run:
        return _plan(project, name, number)
    with disk.locked(project):
        planned = _plan(project, name, number)
        if not planned.diff:
            return planned
        content = planned.version.read()  # first, because keeping another may prune it
        kind = keeping.kind_of(project, name)
        replaced = keeping.keep(project, name, kind)
        files.write_all({project.diary_path(name): content})
        keeping.keep(project, name, kind)
    return planned._replace(replaced=replaced)


def _plan(project: Project, name: str, number: int | None) -> Restoration:
    version = find_version(project, name, number)
    if version.kind == "ignored" and keeping.is_tracked(project, name):
        raise MemtoadError(
            "tracked",
            f"Version {version.number} was kept out of git, and git tracks {name} here. "
            "Return to a branch that ignores it, or copy what you need from --show.",
        )
    now = files.read_bytes(project.diary_path(name)) or b""
    # A damaged file is a reason to restore, so it must not stop the diff.
    before = now.decode(errors="replace")
    after = version.read().decode(errors="replace")
    return Restoration(version, diff.unified(name, before, after))
