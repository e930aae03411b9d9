"""Putting a chosen version of a diary file back."""

from __future__ import annotations

from typing import NamedTuple

from memtoad import files
from memtoad.diary import access
from memtoad.diary.backups import keeping, versions
from memtoad.diary.backups.versions import Version
from memtoad.diary.write import disk
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.text import diff


class Restoration(NamedTuple):
    """`replaced` holds the text that made way, if there was any."""

    diff: str
    replaced: Version | None = None


def find_version(project: Project, name: str, number: int | None) -> Version:
    """Return a version by its number, or else the latest."""
    kept = versions.versions_of(project, name)
    if number is None:
        return _latest(project, name, versions.of_kind(kept, keeping.kind_of(project, name)))
    for version in kept:
        if version.number == number:
            return version
    raise MemtoadError("no_version", f"{name} has no version {number}. `restore` lists them.")


def restore(project: Project, version: Version, *, dry_run: bool) -> Restoration:
    """Replace a file with one of its versions, after keeping the file as it is."""
    name = version.name
    content = version.read()  # first, because keeping another version may prune it
    if dry_run:
        access.require_reachable(project)
        return _plan(project, version, content)
    with disk.locked(project):
        planned = _plan(project, version, content)
        if files.read_bytes(project.diary_path(name)) == content:
            return planned
        kind = keeping.kind_of(project, name)
        replaced = keeping.keep(project, name, kind)
        files.write_all({project.diary_path(name): content})
        keeping.keep(project, name, kind)
    return planned._replace(replaced=replaced)


def _latest(project: Project, name: str, kept: list[Version]) -> Version:
    if not kept:
        raise MemtoadError("no_version", f"{name} has no latest version. `restore` lists them.")
    # The damage itself is the newest version when a session has started since.
    lost_half = len(kept) > 1 and kept[-1].size < kept[-2].size / 2
    if lost_half and kept[-1].read() == files.read_bytes(project.diary_path(name)):
        return kept[-2]
    return kept[-1]


def _plan(project: Project, version: Version, content: bytes) -> Restoration:
    name = version.name
    if version.kind == "ignored" and keeping.is_tracked(project, name):
        raise MemtoadError(
            "tracked",
            f"Version {version.number} was kept out of git, and git tracks {name} here. "
            "Return to a branch that ignores it, or copy what you need from --show.",
        )
    now = files.read_bytes(project.diary_path(name)) or b""
    # A damaged file is a reason to restore, so it must not stop the diff.
    before = now.decode(errors="replace")
    after = content.decode(errors="replace")
    return Restoration(diff.unified(name, before, after))
