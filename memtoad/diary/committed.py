"""The diary as git holds it: at a revision, or in the index."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from memtoad import files, symlinks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.project import CONFIG, USUAL_FILES, DiaryFiles, Project
from memtoad.text.lines import BOM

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
    names = names_at(project, revision, prefix)
    blobs = _blobs_at(project, revision, prefix, names)
    return _read(project, names, blobs, on_disk)


def names_at(project: Project, revision: str, prefix: str) -> DiaryFiles:
    """Return the diary's names in a commit, as that commit's config gives them."""
    if config := json_at(project, revision, prefix + CONFIG):
        return DiaryFiles.within(str(config.get("diary_dir", USUAL_FILES.folder)))
    if project.diary != USUAL_FILES and _blobs_at(project, revision, prefix, USUAL_FILES):
        return USUAL_FILES  # a bare diary, from before the install
    return project.diary


def json_at(project: Project, revision: str, path: str) -> dict[str, Any]:
    """Return the object in a commit's file, named from the top. Damage reads as empty."""
    text = project.git.ask("cat-file", "blob", f"{revision}:{path}")
    try:
        value = json.loads(text.removeprefix(BOM))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _blobs_at(project: Project, revision: str, prefix: str, names: DiaryFiles) -> dict[str, str]:
    paths = [prefix + name for name in names]
    listing = project.git.run("ls-tree", "-z", "--full-tree", "--end-of-options", revision, *paths)
    blobs = {}
    for record in filter(None, listing.split("\0")):
        about, _, path = record.partition("\t")
        mode, _, blob = about.split()
        for name in names:
            if path.endswith(name) and mode != _LINK_MODE:
                blobs[name] = blob
    return blobs


def staged(project: Project) -> Reading:
    """Read what would be committed. A file without staged text comes from the work tree."""
    entries = project.git.index_entries(*project.diary)
    blobs = {entry.path: entry.blob for entry in entries if not (entry.is_link or entry.stage)}
    return _read(project, project.diary, blobs, project.diary)


def _read(
    project: Project, names: DiaryFiles, blobs: dict[str, str], on_disk: Sequence[str]
) -> Reading:
    texts = {}
    faults = []
    for name in names:
        today = project.diary.counterpart(name)
        try:
            data = None
            if name in blobs:
                data = _blob(project, name, blobs[name])
            elif today in on_disk:
                symlinks.require_followable(project, project.diary_path(today))
                data = files.read_bytes(project.diary_path(today))
        except MemtoadError as error:
            faults.append(Finding("error", error.code, error.message, name))
        if data is not None:
            texts[name] = data.decode(errors="replace")
            faults += _bad_bytes(name, data)
    return Reading(Diary(texts, names), faults, list(blobs))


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
