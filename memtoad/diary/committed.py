"""The diary as git holds it: at a revision, or in the index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memtoad import files, symlinks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.project import DIARY_FILES, Project

_LINK_MODE = "120000"


class Reading(NamedTuple):
    """A diary, and what was wrong with its files. One damaged file does not hide the others."""

    diary: Diary
    faults: list[Finding]
    held: list[str]  # the files whose text came from git


def at_revision(
    project: Project, revision: str, *, on_disk: Sequence[str] = (), prefix: str | None = None
) -> Reading:
    """Read a commit's diary. The files of `on_disk` that it lacks come from the work tree.

    `prefix` is the project's folder in that commit, if it was another than today's.
    """
    if prefix is None:
        prefix = project.prefix
    paths = [prefix + name for name in DIARY_FILES]
    listing = project.git.run("ls-tree", "-z", "--full-tree", "--end-of-options", revision, *paths)
    blobs = {}
    for record in filter(None, listing.split("\0")):
        about, _, path = record.partition("\t")
        mode, _, blob = about.split()
        for name in DIARY_FILES:
            if path.endswith(name) and mode != _LINK_MODE:
                blobs[name] = blob
    return _read(project, blobs, on_disk)


def staged(project: Project) -> Reading:
    """Read what would be committed. A file without staged text comes from the work tree."""
    blobs = {}
    for record in project.git.paths("ls-files", "--stage", "--", *DIARY_FILES):
        mode, blob, stage, name = record.split(maxsplit=3)
        if mode != _LINK_MODE and stage == "0":  # the other stages are the sides of a conflict
            blobs[name] = blob
    return _read(project, blobs, DIARY_FILES)


def _read(project: Project, blobs: dict[str, str], on_disk: Sequence[str]) -> Reading:
    texts = {}
    faults = []
    for name in DIARY_FILES:
        try:
            data = None
            if name in blobs:
                data = _blob(project, name, blobs[name])
            elif name in on_disk:
                symlinks.require_followable(project, project.diary_path(name))
                data = files.read_bytes(project.diary_path(name))
        except MemtoadError as error:
            faults.append(Finding("error", error.code, error.message, name))
        if data is not None:
            texts[name] = data.decode(errors="replace")
            faults += _bad_bytes(name, data)
    return Reading(Diary(texts), faults, list(blobs))


def _blob(project: Project, name: str, blob: str) -> bytes:
    if int(project.git.run("cat-file", "-s", blob)) > files.FILE_LIMIT:
        raise MemtoadError("too_large", f"{name} is over the 50 MB limit. Make it smaller.")
    return project.git.run("cat-file", "blob", blob).encode("utf-8", "surrogateescape")


def _bad_bytes(name: str, data: bytes) -> list[Finding]:
    message = "this is not UTF-8 text. Save the file as UTF-8."
    for number, line in enumerate(data.split(b"\n"), 1):
        try:
            files.decode(line, name)
        except MemtoadError as error:
            return [Finding("error", error.code, message, name, number)]
    return []
