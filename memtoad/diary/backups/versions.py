"""The kept versions. Each is a plain copy, and its file name says all that is known of it."""

from __future__ import annotations

import os
import re
import time
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.project import Project

# An ignored file's text belongs to the whole clone, and so it can come back unasked. Local text
# belongs to one branch or one added work tree, and must not turn up in another.
Kind = Literal["ignored", "local"]

_FILE_NAME = r"(\d+)-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)-(ignored|local)\.md"


class Version(NamedTuple):
    """One diary file at one moment. Numbers rise, even when the clock is set back."""

    name: str
    number: int
    day: str
    time: str
    kind: Kind
    size: int
    path: str

    def read(self) -> bytes:
        """Return the file's bytes at that moment."""
        return files.read_bytes(self.path) or b""


def folder(project: Project) -> str:
    """Return the folder of all versions."""
    return project.common_path("backups")


def versions_of(project: Project, name: str) -> list[Version]:
    """Return the versions of a diary file, oldest first."""
    place = _folder_of(project, name)
    if not os.path.isdir(place):
        return []
    found = []
    for file_name in os.listdir(place):
        match = re.fullmatch(_FILE_NAME, file_name)
        if not match:
            continue
        number, day, hour, minute, label = match.groups()
        kind: Kind = "ignored" if label == "ignored" else "local"
        path = os.path.join(place, file_name)
        try:
            size = os.path.getsize(path)
        except FileNotFoundError:  # another process has just pruned it
            continue
        found.append(Version(name, int(number), day, f"{hour}:{minute}", kind, size, path))
    return sorted(found, key=lambda version: version.number)


def of_kind(versions: list[Version], kind: Kind) -> list[Version]:
    """Return those of `versions` that are of one kind."""
    return [version for version in versions if version.kind == kind]


def add(project: Project, name: str, content: bytes, kind: Kind) -> Version:
    """Store a version, unless the latest of its kind is the same. The diary's lock is held."""
    versions = versions_of(project, name)
    alike = of_kind(versions, kind)
    if alike and alike[-1].size == len(content) and alike[-1].read() == content:
        return alike[-1]
    number = max((version.number for version in versions), default=0) + 1
    place = _folder_of(project, name)
    files.make_folder(folder(project), private=True)  # the original may be for its owner only
    files.remove_spares(place)
    file_name = f"{number:04}-{time.strftime('%Y-%m-%dT%H%M')}-{kind}.md"
    files.write_all({os.path.join(place, file_name): content})
    return versions_of(project, name)[-1]


def _folder_of(project: Project, name: str) -> str:
    return os.path.join(folder(project), os.path.basename(name).removesuffix(".md"))
