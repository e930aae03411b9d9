"""The one store of the diary's old text, which `restore`, `undo` and recovery all read.

Each version is a plain copy, and its file name says all that is known of it. Whoever stores one
holds the diary's lock.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal, NamedTuple

from memtoad import files, symlinks
from memtoad.diary import lock
from memtoad.project import Project

MOST_VERSIONS = 90
MOST_BYTES = 150 * files.MEGABYTE  # both sides of the last save and the largest always fit
# In a work tree's state. 1.0.0 and 1.1.0 kept the last save's text there, and not as versions.
OLD_UNDO = "undo"

# An ignored file's text belongs to the whole clone, and so it can come back unasked. Local text
# belongs to one branch or one added work tree, and must not turn up in another.
Kind = Literal["ignored", "local"]

_FILE_NAME = r"(\d+)-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)-(?P<kind>ignored|local)\.md"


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

    def is_text_of(self, path: str) -> bool:
        """Say whether a file holds just these bytes."""
        has_size = os.path.isfile(path) and os.path.getsize(path) == self.size
        return has_size and files.read_bytes(path) == self.read()


def folder(project: Project) -> str:
    """Return the folder of all versions."""
    return project.common_path("backups")


def versions_of(project: Project, name: str, only: Kind | None = None) -> list[Version]:
    """Return the versions of a diary file, or those of one kind, oldest first."""
    place = _folder_of(project, name)
    if not os.path.isdir(place):
        return []
    found = []
    for file_name in os.listdir(place):
        match = re.fullmatch(_FILE_NAME, file_name)
        if not match or only not in (None, match["kind"]):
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


def latest(project: Project, name: str, kind: Kind) -> Version | None:
    """Return the newest version of one kind."""
    alike = versions_of(project, name, kind)
    return alike[-1] if alike else None


def kind_of(project: Project, name: str) -> Kind:
    """Say whose text a diary file holds at this moment, whether or not it exists."""
    if project.diary_path(name) != project.path(name):
        return "ignored"  # only such a file is taken from another folder
    if not project.git_dir or project.home != project.root or project.tracks(name):
        return "local"
    # The mode's rule may be missing, but no commit has the text either.
    is_ignored = name in project.ignored_diary_files or project.git.ignored([name])
    return "ignored" if is_ignored else "local"


def add(project: Project, name: str, content: bytes, kind: Kind) -> Version:
    """Store a version, unless the latest of its kind is the same."""
    if kind == "ignored":
        adopt_first_release(project, name)
    return _store(project, name, content, kind)


def keep(project: Project, name: str, kind: Kind | None = None) -> Version | None:
    """Store a file as it is, if it exists. The kind defaults to today's."""
    symlinks.require_followable(project, project.diary_path(name))
    content = files.read_bytes(project.diary_path(name))
    if content is None:
        return None
    return add(project, name, content, kind or kind_of(project, name))


def catch_up(project: Project, seconds: float = 60, names: Iterable[str] | None = None) -> None:
    """Call `keep_changes`, taking the lock only if there is something to do."""
    if names is None:
        # One question finds those that the user's own rules ignore. Git keeps the others.
        others = [name for name in project.diary if name not in project.ignored_diary_files]
        own = project.git.ignored(others) if others and project.git_dir else []
        names = [*project.ignored_diary_files, *own]
    if any(_is_unkept(project, name) for name in names):
        with lock.locked(project, seconds):
            keep_changes(project)


def keep_changes(project: Project) -> None:
    """Keep each edited file that git ignores."""
    if lock.has_journal(project):  # the files may hold half of a save
        return
    for name in project.diary:
        if _is_unkept(project, name):
            keep(project, name)


def first_release_copy(project: Project, name: str) -> str | None:
    """Return the path of the last save's text, for a file that has no versions: 1.0.0 kept none."""
    path = project.common_path(f"{OLD_UNDO}/{os.path.basename(name)}.after")
    return path if os.path.isfile(path) and not versions_of(project, name) else None


def adopt_first_release(project: Project, name: str) -> None:
    """Make the `first_release_copy` the first version, before a save replaces it."""
    path = first_release_copy(project, name)
    if path and (content := files.read_bytes(path)):
        _store(project, name, content, "ignored")


def surplus(versions: list[Version]) -> list[Version]:
    """Return the versions to delete, out of those of one file and kind, oldest first.

    A loss may be noticed a week and a hundred saves later, so the newest versions take turns
    with the last of each day.
    """
    newest = versions[::-1]
    daily = list({version.day: version for version in versions}.values())[::-1]
    by_worth = [*newest[:2], max(newest, key=lambda version: version.size)]
    for turn in zip_longest(daily, newest):
        by_worth += filter(None, turn)
    kept: set[Version] = set()
    room = MOST_BYTES
    for version in dict.fromkeys(by_worth):
        if len(kept) < MOST_VERSIONS and version.size <= room:
            kept.add(version)
            room -= version.size
    return [version for version in versions if version not in kept]


def _is_unkept(project: Project, name: str) -> bool:
    path = project.diary_path(name)
    if not project.git_dir or not os.path.isfile(path):
        return False
    if not project.can_keep_state:  # the next hook runs outside the sandbox
        return False
    ignored = latest(project, name, "ignored")
    if ignored and ignored.is_text_of(path):  # the usual case, which takes no git call
        return False
    if project.tracks_diary_file(name):
        return False
    kind = kind_of(project, name)
    if kind == "local" and not project.git.ignored([name]):
        return False
    last = latest(project, name, kind)
    return last is None or not last.is_text_of(path)


def _store(project: Project, name: str, content: bytes, kind: Kind) -> Version:
    last = latest(project, name, kind)
    if last and last.size == len(content) and last.read() == content:
        return last
    number = max((version.number for version in versions_of(project, name)), default=0) + 1
    place = _folder_of(project, name)
    files.make_folder(folder(project), private=True)  # the original may be for its owner only
    files.remove_spares(place)
    file_name = f"{number:04}-{time.strftime('%Y-%m-%dT%H%M')}-{kind}.md"
    files.write_all({os.path.join(place, file_name): content})
    alike = versions_of(project, name, kind)
    for old in surplus(alike):
        files.remove(old.path)
    return alike[-1]


def _folder_of(project: Project, name: str) -> str:
    return os.path.join(folder(project), os.path.basename(name).removesuffix(".md"))
