"""Trying a guard on recent history, or on sample commands."""

from __future__ import annotations

import os
from typing import NamedTuple

from memtoad import files
from memtoad.diary.stale.paths import KnownPaths
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.guards import patches
from memtoad.guards.commands import first_offence
from memtoad.guards.guard import TEXT_LENGTH, Budget, CommandGuard, Guard
from memtoad.guards.lines import violations
from memtoad.guards.patches import FilePatch
from memtoad.project import Project

_UNCOMMITTED = "uncommitted"


class Hit(NamedTuple):
    """A line that the guard would have stopped. The fields are those of the JSON form."""

    commit: str
    file: str
    line: int
    text: str


class Replay(NamedTuple):
    """What was found, and in how many commits."""

    hits: list[Hit]
    commits: int


class Standing(NamedTuple):
    """What is in today's files, which files those are, and why any other was not judged."""

    hits: list[Hit]
    files: list[str]
    skipped: list[str]


def guard_for(project: Project, slug: str, pattern: str | None, globs: list[str] | None) -> Guard:
    """Return an entry's guard, with the parts that are being tried in place of its own."""
    if pattern and globs:  # the entry need not exist yet
        return Guard(slug, globs, pattern)
    entry = Diary.read(project).get(slug)
    if entry.forbid_command and not (pattern or entry.forbid):
        raise MemtoadError("no_guard", f"{entry.slug} guards commands. Give one with --command.")
    applies_to = globs or entry.applies_to
    guard = Guard(entry.slug, applies_to, pattern or entry.forbid, former_slugs=entry.supersedes)
    if not (guard.pattern and guard.applies_to):
        raise MemtoadError(
            "no_guard",
            f"{entry.slug} needs both Forbid and Applies to. "
            "Try some with --forbid and --applies-to.",
        )
    return guard


def command_guard_for(project: Project, slug: str, pattern: str | None) -> Guard:
    """Return an entry's guard on commands, or one with the pattern that is being tried."""
    if pattern:  # the entry need not exist yet
        return CommandGuard(slug, [], pattern)
    guard = CommandGuard.of(Diary.read(project).get(slug))
    if not guard.pattern:
        raise MemtoadError(
            "no_guard", f"{guard.slug} has no Forbid command. Try one with --forbid-command."
        )
    return guard


def is_denied(guard: Guard, command: str) -> bool:
    """Try a guard on a shell command, without running it."""
    found = first_offence([guard], command, Budget())
    if guard.problem:
        raise MemtoadError("bad_guard", guard.complaint())
    return bool(found)


def replay(project: Project, guard: Guard, limit: int, samples: list[str]) -> Replay:
    """Try the guard on uncommitted work, the last `limit` commits, and some sample lines."""
    history = patches.of_recent_commits(project.git, limit)
    hits = []
    for commit, changed in {_UNCOMMITTED: patches.uncommitted(project.git), **history}.items():
        hits += _hits(guard, commit, changed)
    untracked = project.git.paths("ls-files", "--others", "--exclude-standard")
    for name in filter(guard.covers, untracked):
        text = files.read_loosely(project.path(name))
        hits += _hits(guard, _UNCOMMITTED, [patches.between(name, "", text)])
    anywhere = Guard(guard.slug, ["**"], guard.pattern)  # a sample is in no file
    hits += _hits(anywhere, _UNCOMMITTED, [patches.between("--line", "", "\n".join(samples))])
    return Replay(hits, len(history))


def in_tree(known: KnownPaths, guard: Guard) -> Standing:
    """Try the guard on today's files, as if each were new."""
    standing = Standing([], [], [])
    for name in sorted(filter(guard.covers, known.files)):
        path = known.project.path(name)
        if os.path.islink(path) or not os.path.isfile(path):  # git has no lines for these
            continue
        try:
            text = files.read_loosely(path)
            if "\0" not in text:
                standing.hits.extend(_hits(guard, "", [patches.between(name, "", text)]))
            standing.files.append(name)
        except MemtoadError as error:
            standing.skipped.append(f"{name}: {error.message}")
            guard.problem = ""  # the next file starts afresh
    return standing


def _hits(guard: Guard, commit: str, changed: list[FilePatch]) -> list[Hit]:
    found = violations([guard], changed, Budget())  # each change has the time that a hook gives it
    if guard.problem:
        raise MemtoadError("bad_guard", guard.complaint())
    return [Hit(commit, path, line, text[:TEXT_LENGTH]) for _, path, line, text in found]
