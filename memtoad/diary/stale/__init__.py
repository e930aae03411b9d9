"""Entries that cite a file or an identifier which existed when they were written, and is gone."""

from __future__ import annotations

from collections.abc import Iterable

from memtoad.diary.model import Entry
from memtoad.diary.stale.gone import Gone
from memtoad.project import Project

__all__ = ["Gone", "stale_marks"]

_SECONDS = 120  # a large project with a long history takes a few


def stale_marks(project: Project, entries: Iterable[Entry]) -> dict[str, list[Gone]]:
    """Return what each stale, active entry has lost, by its key. A failure of git's raises."""
    # Hooks load this package for what it remembers, and the rest costs an interpreter start.
    from memtoad.diary.stale.survey import survey

    marks: dict[str, list[Gone]] = {}
    if not project.git_dir or not project.git.commit_id("HEAD"):  # nothing has a past yet
        return marks
    for evidence in survey(project, entries, _SECONDS):
        if evidence.gone:
            marks.setdefault(evidence.key, []).append(evidence.gone)
    return marks
