"""The diary before a range's end, and the files that move, though the project may move too."""

from __future__ import annotations

from collections.abc import Sequence

from memtoad.diary import committed
from memtoad.diary.store import Diary
from memtoad.project import USUAL_FILES, Project


def diary_before(
    project: Project, commit: str, end: str, after: Diary, on_disk: Sequence[str]
) -> committed.Reading:
    """Read a commit's diary. That of a project which has moved is known by its slugs."""
    in_place = committed.at_revision(project, commit, on_disk=on_disk)
    if any(name in in_place.held for name in in_place.diary.names.of_entries):
        return in_place
    readings = [in_place]  # it comes first, so that it wins when no slug is shared
    for prefix in _vacated_folders(project, commit, end):
        readings.append(committed.at_revision(project, commit, on_disk=on_disk, prefix=prefix))
    return max(readings, key=lambda reading: len(reading.diary.by_key.keys() & after.by_key.keys()))


def _vacated_folders(project: Project, old: str, new: str) -> list[str]:
    """Return the prefix of each project in the repository whose entry files only `old` has."""
    options = ("-r", "--name-only", "--no-renames", "--diff-filter=D")
    prefixes = set()
    for path in project.git.paths("diff-tree", *options, old, new, "--", ":/"):
        for name in (*project.diary.of_entries, *USUAL_FILES.of_entries):
            if f"/{path}".endswith(f"/{name}"):
                prefixes.add(path.removesuffix(name))
    return sorted(prefixes)


def renamed_files(project: Project, old: str, new: str) -> dict[str, str]:
    """Map the old path of each file that moves within the project to its new one."""
    options = ("-r", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", "--relative")
    fields = project.git.paths("diff-tree", *options, old, new, "--")
    return dict(zip(fields[1::3], fields[2::3]))  # a score comes before each pair
