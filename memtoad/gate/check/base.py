"""The diary at a range's start, and the files that move in it, though the project may move too."""

from __future__ import annotations

from collections.abc import Sequence

from memtoad.diary import committed
from memtoad.diary.store import Diary
from memtoad.gate.check.commits import Range
from memtoad.guards.guard import active_guards
from memtoad.project import USUAL_FILES, Project


def diary_at_base(
    project: Project, span: Range, after: Diary, on_disk: Sequence[str] = ()
) -> committed.Reading:
    """Read the earlier diary. That of a project which has moved is known by its slugs."""
    in_place = committed.at_revision(project, span.base, on_disk=on_disk)
    if any(name in in_place.held for name in in_place.diary.names.of_entries):
        return in_place
    readings = [in_place]  # it comes first, so that it wins when no slug is shared
    for prefix in _vacated_folders(project, span):
        readings.append(committed.at_revision(project, span.base, on_disk=on_disk, prefix=prefix))
    return max(readings, key=lambda reading: len(reading.diary.by_key.keys() & after.by_key.keys()))


def _vacated_folders(project: Project, span: Range) -> list[str]:
    """Return the prefix of each project in the repository whose entry files the range removes."""
    options = ("-r", "--name-only", "--no-renames", "--diff-filter=D")
    prefixes = set()
    for path in project.git.paths("diff-tree", *options, span.base, span.end, "--", ":/"):
        for name in (*project.diary.of_entries, *USUAL_FILES.of_entries):
            if f"/{path}".endswith(f"/{name}"):
                prefixes.add(path.removesuffix(name))
    return sorted(prefixes)


def renamed_files(project: Project, span: Range, after: Diary) -> dict[str, str]:
    """Map the old path of each file that moves within the project to its new one."""
    if not active_guards(after.entries):  # only they need it, and a partial clone fetches for it
        return {}
    options = ("-r", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", "--relative")
    fields = project.git.paths("diff-tree", *options, span.base, span.end, "--")
    return dict(zip(fields[1::3], fields[2::3]))  # a score comes before each pair
