"""Diary files that no commit shows, and whether they hold new text since the last commit of code.

The hook after a command stores a hash of their text for each commit that the agent made. For any
other commit, the file's time is compared with the commit's.
"""

from __future__ import annotations

import contextlib
import os
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from memtoad import files, fragments
from memtoad.errors import MemtoadError
from memtoad.gate import rule
from memtoad.gate.bracket import read_head
from memtoad.project import Project

_HASHES = "commit_hashes.json"  # from a commit, to the hash of each ignored file by its base name
_KEPT_COMMITS = 100
_MOVES = 1000


class Move(NamedTuple):
    """One row of HEAD's reflog, which tells a commit made here from one that a pull brought."""

    commit: str
    second: int
    subject: str
    previous: str  # where HEAD was before, unless this is the oldest row

    @property
    def is_amend(self) -> bool:
        """Whether this commit took the place of the one before it."""
        return self.subject.startswith("commit (amend):")

    @property
    def is_gated(self) -> bool:
        """Whether this is a commit that the rule applies to."""
        return self.is_amend or self.subject.startswith(("commit:", "commit (initial):"))

    @property
    def is_commit(self) -> bool:
        """Whether this made a commit at all, be it a merge, a revert or a cherry-pick."""
        is_merge = self.subject.startswith("merge ") and ": Merge made by" in self.subject
        return is_merge or self.subject.startswith(("commit", "revert:", "cherry-pick:"))


def read_moves(project: Project) -> list[Move]:
    """Return the recent moves of HEAD in this work tree, newest first."""
    if not read_head(project):
        return []
    options = ("--no-show-signature", "--date=unix", f"-n{_MOVES}")
    lines = project.git.paths("log", "-g", *options, "--format=%H %gd %gs", "HEAD", "--")
    if not lines:  # the reflog is switched off, so take every commit for one made here
        lines = project.git.paths("log", *options, "--format=%H %ct commit:", "HEAD", "--")
    moves = []
    for line, older in zip(lines, [*lines[1:], ""]):
        commit, selector, subject = line.split(" ", 2)
        second = int(selector.removeprefix("HEAD@{").removesuffix("}"))
        moves.append(Move(commit, second, subject, previous=older.partition(" ")[0]))
    return moves


def taken_back(project: Project, move: Move) -> list[str]:
    """Return the commits that an amend or a reset removed."""
    if move.is_amend:
        return [move.previous]
    if move.subject.startswith("reset:") and move.previous not in ("", move.commit):
        return project.git.run("rev-list", f"{move.commit}..{move.previous}", "--").split()
    return []


def ignored_files(project: Project, names: Sequence[str]) -> list[str]:
    """Return those of `names` that are ignored, or lie behind a symlink or in another work tree."""
    linked = [name for name in names if _lies_elsewhere(project, name)]
    others = [name for name in names if name not in linked]
    if not others:
        return linked
    return linked + project.git.ignored(others)


def has_ignored_update(project: Project, *, amending: bool) -> bool:
    """Say whether an ignored file holds an update for the next commit."""
    names = ignored_files(project, project.diary)
    if not names:
        return False
    replaced = [read_head(project)] if amending else []
    return bool(updated_files(project, names, read_moves(project), replaced))


def updated_files(
    project: Project, names: list[str], moves: list[Move], replaced: Sequence[str]
) -> list[str]:
    """Return those of the ignored `names` with new text since the last commit of code in `moves`.

    The `replaced` commits are left out, so that their update serves again.
    """
    written = [name for name in names if _is_written_in(project, name)]
    last = _last_commit_of_code(project, moves, replaced) if written else None
    if last is None:
        return written
    hashes = stored_hashes(project).get(last.commit, {})
    updated = []
    for name in written:
        if stored := hashes.get(os.path.basename(name)):
            if stored != _hash(project, name):
                updated.append(name)
        elif os.path.getmtime(project.diary_path(name)) >= last.second:
            updated.append(name)
        else:  # this is the text that the commit saw, and an undone note will bring it back
            store_hashes(project, [last.commit], [name])
    return updated


def stored_hashes(project: Project) -> dict[str, dict[str, str]]:
    """Return the hashes of each commit that a hook has seen."""
    stored = files.read_state(project.cache_path(_HASHES))
    return {commit: hashes for commit, hashes in stored.items() if isinstance(hashes, dict)}


def store_hashes(project: Project, commits: list[str], names: list[str]) -> None:
    """Take the present text of the ignored `names` for what these commits saw."""
    stored = stored_hashes(project)
    hashes = {os.path.basename(name): _hash(project, name) for name in names}
    for commit in commits:
        stored[commit] = {**stored.get(commit, {}), **hashes}
    with contextlib.suppress(MemtoadError, OSError):  # without a cache, the files' times serve
        files.make_folder(project.cache_path(""), private=True)
        files.write_state(project.cache_path(_HASHES), dict(list(stored.items())[-_KEPT_COMMITS:]))


def _last_commit_of_code(
    project: Project, moves: list[Move], replaced: Sequence[str]
) -> Move | None:
    """Return the newest that was made here and still stands, or else the work tree's creation."""
    gone = set(replaced)
    for move in moves:
        if move.commit not in gone:
            if move.is_gated and _uses_an_update(project, move):
                return move
            if not move.is_gated and not move.previous:
                return move
        gone.update(taken_back(project, move))
    return None


def _uses_an_update(project: Project, move: Move) -> bool:
    """Say yes unless a commit holds only documentation, or only other projects' files."""
    _, changes = project.git.show(move.commit)
    return bool(rule.code_in(project, changes)) if changes else not project.prefix


def _lies_elsewhere(project: Project, name: str) -> bool:
    return os.path.realpath(project.diary_path(name)) != project.path(name)


def _is_written_in(project: Project, name: str) -> bool:
    """Say whether a file holds more than its starter, since installing is not an update."""
    starter = fragments.find(project, os.path.basename(name)).encode().split()
    content = files.read_bytes(project.diary_path(name)) or b""
    # By words, because a checkout may change line endings.
    return content.split(maxsplit=len(starter)) not in ([], starter)


def _hash(project: Project, name: str) -> str:
    content = files.read_bytes(project.diary_path(name)) or b""
    return f"{len(content)}:{zlib.crc32(content):08x}"  # `hashlib` is slow to import
