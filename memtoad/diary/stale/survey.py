"""Comparing what entries cite with the project of today, and with that of their writing."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_identifiers
from memtoad.diary.stale.history import Commit, Removal, Repository, Writing
from memtoad.diary.stale.marks import Gone, Stored, is_relied_on, text_key
from memtoad.diary.stale.paths import TRACKED, PathIndex, cited_paths
from memtoad.project import Project, has_diary_name

_LONGEST_LINE = 500  # a longer one is minified or generated
_NAME = "\0"  # stands for the name, so that one pattern serves for all
_COMMENT = r"\s*(?:#(?!\s*define\b)|//|/?\*|--\s|<!--|;)"
_ARGUMENT = rf"\s+{_NAME}=.*,\s*"  # a line of a long call, which may well be to a library
_KEYWORDS = (
    "def|class|fn|fun|func|function|struct|enum|trait|interface|type|const|let|var|val|mod|module"
    "|record|define|macro_rules!|table|view|column"
)
_NOT_A_TYPE = "return|await|new|throw|raise|yield|assert|if|else|with|from|import|use|using"
_DEFINITIONS = (
    rf"\b(?i:{_KEYWORDS})\s+(?:\([^()]*\)\s*)?{_NAME}",  # def a_b, func (s *S) aB
    rf"^[\s-]*(?:export\s+|self\.|this\.)?{_NAME}\??\s*(?::(?!:)|=(?!=))",  # A_B = 1, a_b: int
    rf"^\s*(?!(?:{_NOT_A_TYPE})\b)\w[\w<>\[\],.*&? ]*(?<=[\w>\]*]) \*?{_NAME}\s*[(=;:]",  # int aB(
    rf"^\s*{_NAME}\s*\(.*\)\s*(?::.*)?\{{",  # aB() {
    rf"[\"']{_NAME}[\"']|\benv\.{_NAME}",  # a key, an event or an environment variable
)


class _Citation(NamedTuple):
    entry: Entry
    name: str


class _Suspect(NamedTuple):
    """A citation of something that is missing. It is stale if `commit` had that."""

    entry: Entry
    name: str
    commit: Commit
    path: str = ""  # the cited file in full, or the one that defined the name


def stale_marks(project: Project, entries: Iterable[Entry]) -> dict[str, list[Gone]]:
    """Work out and store what each of a diary's entries has lost, by its key. Git may raise."""
    if not project.git_dir or not project.git.commit_id("HEAD"):  # nothing has a past yet
        return {}
    repository = Repository(project)
    writing = Writing(repository)
    paths = []
    names = []
    for entry in entries:
        if entry.is_active:
            paths += [_Citation(entry, path) for path in cited_paths(entry)]
            names += [_Citation(entry, name) for name in cited_identifiers(entry.body)]
    places = {}
    tracked = PathIndex(repository.known.listed_as(TRACKED) if paths else [])
    for path in {citation.name for citation in paths}:
        meant = tracked.ending_in(path)
        places[path] = meant[0] if len(meant) == 1 else ""

    marks: dict[str, list[Gone]] = {}
    stored = Stored({}, places)
    losses = [*_lost_paths(repository, writing, paths), *_lost_names(repository, writing, names)]
    for entry, gone in losses:
        marks.setdefault(entry.key, []).append(gone)
        stored.marks.setdefault(text_key(entry), []).append(gone)
        if gone.kind == "file":
            places[gone.cited] = gone.home
    stored.write(project)
    return marks


def _lost_paths(
    repository: Repository, writing: Writing, citations: list[_Citation]
) -> Iterator[tuple[Entry, Gone]]:
    if not citations:
        return
    present = repository.known.index
    exists = cache(lambda path: os.path.lexists(repository.project.path(path)))
    doubtful = []
    for entry, name in citations:
        if exists(name) or has_diary_name(name):
            continue
        # `src/a.py` may have moved to `lib/src/a.py`, but a bare `a.py` is as true as it was.
        if not present.ending_in(name) or "/" in name.rstrip("/"):
            doubtful.append(_Citation(entry, name))
    if not doubtful:
        return

    removals = repository.removals(writing.earliest(entry for entry, _ in doubtful))
    removed = PathIndex(removal.path for removal in removals)
    suspects = []
    for entry, name in doubtful:
        for path in removed.ending_in(name):
            is_meant = path == name.rstrip("/") or not present.ending_in(name)
            if is_meant and path not in present and is_relied_on(entry, name):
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
            yield entry, Gone(name, "file", new_path_of(path, commit.time), home=path)


def _lost_names(
    repository: Repository, writing: Writing, citations: list[_Citation]
) -> Iterator[tuple[Entry, Gone]]:
    if not citations:
        return
    held = repository.names_in_code({name for _, name in citations})
    by_day = defaultdict(list)
    for entry, name in citations:
        if name not in held and is_relied_on(entry, name):
            for commit in writing.commits(entry, name):
                by_day[commit.day].append(_Suspect(entry, name, commit))

    lost = {}  # an entry is told of a name once, however many commits had it
    for suspects in by_day.values():
        for suspect in _once_defined(repository, suspects):
            lost[suspect.entry.key, suspect.name] = suspect
    # Only a name that is about to be marked is worth the wider search.
    held = repository.names_further_off({suspect.name for suspect in lost.values()})
    unheld = [suspect for suspect in lost.values() if suspect.name not in held]
    out_of_sight = repository.out_of_sight({suspect.path for suspect in unheld})
    for entry, name, _, home in unheld:
        if home not in out_of_sight:
            yield entry, Gone(name, "identifier", home=home)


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


class Moves:
    """Where removed files went."""

    def __init__(self, removals: list[Removal], present: PathIndex) -> None:
        self._present = present
        self._by_path: dict[str, list[Removal]] = defaultdict(list)
        self._files_in: dict[str, set[str]] = defaultdict(set)
        for removal in removals:
            self._by_path[removal.path].append(removal)
            folder = removal.path
            while folder:
                self._files_in[folder].add(removal.path)
                folder = folder.rpartition("/")[0]

    def new_path(self, old: str, since: int) -> str | None:
        """Return today's path for one of an earlier time. A folder went where most files did."""
        if self._is_placeholder(old):
            folder, _, name = old.rpartition("/")
            moved = f"{self.new_path(folder, since) or folder}/{name}"
            return moved if moved in self._present else None
        votes: Counter[str | None] = Counter()
        for path in filterfalse(self._is_placeholder, self._files_in[old]):
            if self._by_path[path][-1].time < since and path != old:
                continue  # the folder had lost it already
            rest = path.removeprefix(old)
            end = self._follow(path, since)
            votes[end.removesuffix(rest) if end and end.endswith(rest) else None] += 1
        for new_path, count in votes.most_common(1):
            if count * 2 > sum(votes.values()):
                return new_path
        return None

    def _is_placeholder(self, path: str) -> bool:
        return any(removal.is_placeholder for removal in self._by_path[path])

    def _follow(self, path: str, since: float) -> str | None:
        """A path may have served several files, so the first rename after `since` counts."""
        taken = set()
        while True:
            renames = [step for step in self._by_path[path] if step.new_path and step not in taken]
            step = next((step for step in renames if step.time >= since), None)
            if step is None or step.new_path is None:
                return path if path in self._present else None
            taken.add(step)
            path = step.new_path
            since = step.time


def defines(line: str, name: str) -> bool:
    """Say whether a line of code seems to make a name the project's own."""
    if len(line) > _LONGEST_LINE or re.match(_COMMENT, line):
        return False
    shape = "".join(_NAME if part == name else part for part in re.split(r"(\w+)", line))
    if re.fullmatch(_ARGUMENT, shape):
        return False
    return any(re.search(pattern, shape) for pattern in _DEFINITIONS)
