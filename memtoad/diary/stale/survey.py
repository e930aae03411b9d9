"""Comparing what entries cite with the project of today, and with that of their writing."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_identifiers
from memtoad.diary.stale.citations import cited_paths
from memtoad.diary.stale.definitions import defines
from memtoad.diary.stale.gone import Gone
from memtoad.diary.stale.moves import Moves
from memtoad.diary.stale.path_index import PathIndex
from memtoad.diary.stale.repository import Repository
from memtoad.diary.stale.writing import Commit, Writing
from memtoad.project import Project, has_diary_name
from memtoad.text.absence import without_absences, without_alternatives, without_rejections


class Evidence(NamedTuple):
    """What became of one citation. It holds until `path` comes or goes, or `word` within it."""

    key: str  # of the entry
    path: str = ""
    word: str = ""
    gone: Gone | None = None
    needs_history: bool = False  # today's files do not settle it


class _Citation(NamedTuple):
    entry: Entry
    name: str


class _Suspect(NamedTuple):
    """A citation of something that is missing. It is stale if `commit` had that."""

    entry: Entry
    name: str
    commit: Commit
    path: str = ""  # the cited file in full, or the one that defined the name


def survey(project: Project, entries: Iterable[Entry], seconds: float) -> Iterator[Evidence]:
    """Yield the evidence on the active entries, the cheapest first, until git fails."""
    repository = Repository(project, seconds)
    writing = Writing(repository)
    exists = cache(lambda path: os.path.lexists(project.path(path)))
    missing = []
    named = []
    for entry in entries:
        if not entry.is_active:
            continue
        for path in cited_paths(entry):
            yield Evidence(entry.key, path)
            if not exists(path) and not has_diary_name(path):
                missing.append(_Citation(entry, path))
        named += [_Citation(entry, name) for name in cited_identifiers(entry.body)]
    if missing:
        yield from _on_paths(repository, writing, missing)
    if named:
        yield from _on_identifiers(repository, writing, named)


def _on_paths(
    repository: Repository, writing: Writing, citations: list[_Citation]
) -> Iterator[Evidence]:
    present = PathIndex.of(repository.file_list.files())
    doubtful = []
    for entry, name in citations:
        namesakes = present.ending_in(name)
        if namesakes:
            yield Evidence(entry.key, namesakes[0])
        # `src/a.py` may have moved to `lib/src/a.py`, but a bare `a.py` is as true as it was.
        if not namesakes or "/" in name.rstrip("/"):
            doubtful.append(_Citation(entry, name))
            yield Evidence(entry.key, needs_history=True)
    if not doubtful:
        return

    removals = repository.removals(writing.earliest(entry for entry, _ in doubtful))
    removed = PathIndex.of(removal.path for removal in removals)
    suspects = []
    for entry, name in doubtful:
        for path in removed.ending_in(name):
            is_meant = path == name.rstrip("/") or not present.ending_in(name)
            if is_meant and path not in present and _is_relied_on(entry, name):
                commits = writing.commits(entry, name)
                suspects += [_Suspect(entry, name, commit, path) for commit in commits]
    existed = repository.existing({(suspect.commit.id, suspect.path) for suspect in suspects})
    out_of_sight = repository.out_of_sight({path for _, path in existed})

    new_path_of = cache(Moves(removals, present).new_path)
    told: set[tuple[str, str]] = set()  # an entry may spell one path in several ways
    for entry, name, commit, path in suspects:
        is_told = (entry.key, path) in told or (entry.key, name) in told
        if (commit.id, path) in existed and path not in out_of_sight and not is_told:
            told.update([(entry.key, path), (entry.key, name)])
            new_path = new_path_of(path, commit.time)
            yield Evidence(entry.key, path, gone=Gone(name, "file", new_path))
            if new_path:
                yield Evidence(entry.key, new_path)


def _on_identifiers(
    repository: Repository, writing: Writing, citations: list[_Citation]
) -> Iterator[Evidence]:
    holders = repository.holders({name for _, name in citations})
    by_day = defaultdict(list)
    for entry, name in citations:
        if name in holders:
            yield Evidence(entry.key, holders[name], name)
        elif _is_relied_on(entry, name):
            yield Evidence(entry.key, needs_history=True)
            for commit in writing.commits(entry, name):
                by_day[commit.day].append(_Suspect(entry, name, commit))

    lost = {}  # an entry is told of a name once, however many commits had it
    for suspects in by_day.values():
        for suspect in _once_defined(repository, suspects):
            lost[suspect.entry.key, suspect.name] = suspect
    yield from _on_lost_names(repository, list(lost.values()))


def _once_defined(repository: Repository, suspects: list[_Suspect]) -> Iterator[_Suspect]:
    """Yield the suspects whose commit defined their name, each with the file that did."""
    names = {suspect.name for suspect in suspects}
    homes = {}
    for line in repository.lines_with(names, {suspect.commit.id for suspect in suspects}):
        if defines(line.text, line.name):
            homes[line.commit, line.name] = line.path
    for suspect in suspects:
        if home := homes.get((suspect.commit.id, suspect.name)):
            yield suspect._replace(path=home)


def _on_lost_names(repository: Repository, lost: list[_Suspect]) -> Iterator[Evidence]:
    """Only a name that is about to be marked is worth the wider search."""
    holders = repository.distant_holders({suspect.name for suspect in lost})
    out_of_sight = repository.out_of_sight({one.path for one in lost if one.name not in holders})
    for entry, name, _, home in lost:
        if name in holders:
            yield Evidence(entry.key, holders[name], name)
        elif home not in out_of_sight:
            yield Evidence(entry.key, home, name, Gone(name, "identifier"))


def _is_relied_on(entry: Entry, name: str) -> bool:
    """An entry that says a name is gone, or must not be used, is at its best without it."""
    if name in f"{entry.forbid}\n{entry.forbid_command}".replace("\\", ""):
        return False
    undenied, chosen = _readings(entry.body)
    # One denial is enough, but an alternative may well name what the chosen way uses too.
    return undenied.count(name) == entry.body.count(name) and name in chosen


@lru_cache(maxsize=1)  # an entry's names are asked about in a row
def _readings(body: str) -> tuple[str, str]:
    return without_rejections(without_absences(body)), without_alternatives(body)
