"""Comparing what entries cite with the project of today, and with that of their writing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.stale.citations import citations, is_relied_on
from memtoad.diary.stale.gone import Gone
from memtoad.diary.stale.repository import Repository
from memtoad.diary.stale.writing import Commit, Writing
from memtoad.project import Project


class Verdict(NamedTuple):
    """What an entry has lost."""

    gone: list[Gone]


class _Suspect(NamedTuple):
    """A citation of something that the project does not have."""

    entry: Entry
    name: str
    commits: list[Commit]


def survey(project: Project, entries: Iterable[Entry], seconds: float) -> dict[str, Verdict]:
    """Return a verdict for each active entry, by its key."""
    repository = Repository(project, seconds)
    writing = Writing(repository)
    active = [entry for entry in entries if entry.is_active]
    verdicts = {entry.key: Verdict([]) for entry in active}
    files = []
    names = []
    for entry in active:
        for name, kind in citations(entry):
            if kind == "identifier":
                names.append((entry, name))
            elif not os.path.lexists(project.path(name)):
                files.append((entry, name))
    alive = set()
    if names:
        for line in repository.lines_with({name for _, name in names}):
            alive.update(re.findall(r"\w+", line.text))
    lost = list(_lost_files(repository, [_Suspect(e, n, writing.commits(e, n)) for e, n in files]))
    lost += _lost_identifiers(
        repository, [_Suspect(e, n, writing.commits(e, n)) for e, n in names if n not in alive]
    )
    for entry, gone in lost:
        if is_relied_on(entry, gone.cited):
            verdicts[entry.key].gone.append(gone)
    return verdicts


def _lost_files(repository: Repository, suspects: list[_Suspect]) -> Iterator[tuple[Entry, Gone]]:
    suspects = [suspect for suspect in suspects if suspect.commits]
    if not suspects:
        return
    removals = repository.removals(min(min(suspect.commits) for suspect in suspects).id)
    present = set(repository.files)
    for entry, name, commits in suspects:
        if name in present or not repository.existing([(c.id, name) for c in commits]):
            continue
        path: str | None = name
        for removal in removals:
            if removal.path == path:
                path = removal.new_path
        if path != name:
            yield entry, Gone(name, "file", path)


def _lost_identifiers(
    repository: Repository, suspects: list[_Suspect]
) -> Iterator[tuple[Entry, Gone]]:
    for entry, name, commits in suspects:
        if commits and any(repository.lines_with([name], [c.id for c in commits])):
            yield entry, Gone(name, "identifier")
