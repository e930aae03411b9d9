"""The lines that a change adds and removes: from git, or from two versions of a text."""

from __future__ import annotations

import codecs
import os
import re
from collections import Counter
from typing import NamedTuple

from memtoad.git import Git

# The form that `_read_patch` reads, whatever the user's settings are. A renamed file adds no line.
_PATCH_OPTIONS = (
    "--patch",
    "--unified=0",
    "--find-renames",
    "--relative",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
)


class FilePatch(NamedTuple):
    """One file's part of a change."""

    path: str
    added: dict[int, str]  # by line number
    removed: list[str]


def between(path: str, before: str, after: str) -> FilePatch:
    """Compare two texts. A line that only moves is neither added nor removed."""
    unmatched = Counter(_lines(before))
    added = {}
    for number, line in enumerate(_lines(after), 1):
        if unmatched[line] > 0:
            unmatched[line] -= 1
        else:
            added[number] = line
    return FilePatch(path, added, list(unmatched.elements()))


def staged(git: Git, parent: str) -> list[FilePatch]:
    """Return what the index would commit on top of `parent`."""
    options = (*_PATCH_OPTIONS, "--cached", "--ita-invisible-in-index")
    return _read_patch(git.run("diff-index", *options, parent, "--"))


def uncommitted(git: Git) -> list[FilePatch]:
    """Return how the tracked files differ from HEAD."""
    return _read_patch(git.ask("diff-index", *_PATCH_OPTIONS, "HEAD", "--"))


def of_commit(git: Git, commit: str) -> list[FilePatch]:
    """Return what one commit changed."""
    return _read_patch(git.run("diff-tree", "--root", *_PATCH_OPTIONS, commit))


def of_recent_commits(git: Git, limit: int) -> dict[str, list[FilePatch]]:
    """Return what each of the latest commits changed, newest first."""
    options = ("--no-merges", "--no-show-signature", "--root", f"-n{limit}", "--format=%x00%H")
    by_commit = {}
    log = git.run("log", *options, *_PATCH_OPTIONS) if git.commit_id("HEAD") else ""
    for record in log.split("\0")[1:]:
        commit, _, patch = record.partition("\n")
        by_commit[commit] = _read_patch(patch)
    return by_commit


def _lines(text: str) -> list[str]:
    """Split as git does, so that the numbers agree: a lone CR ends no line."""
    return [line.removesuffix("\r") for line in text.split("\n")]


def _read_patch(patch: str) -> list[FilePatch]:
    return [_read_file_patch(text) for text in re.split(r"(?m)^diff --git ", patch)[1:]]


def _read_file_patch(text: str) -> FilePatch:
    path = ""
    added = {}
    removed = []
    number = None  # until the first hunk, lines belong to the header
    for line in _lines(text):
        if hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif number is None:
            sign, _, name = line.partition(" ")
            if sign in ("---", "+++") and name != "/dev/null":  # a deleted file keeps its old name
                path = _unquoted(name)
        elif line.startswith("+"):
            added[number] = line[1:]
            number += 1
        elif line.startswith("-"):
            removed.append(line[1:])
    return FilePatch(path, added, removed)


def _unquoted(name: str) -> str:
    """Git puts a tab after a name with a space, and writes odd bytes as C does in a string."""
    name = name.removesuffix("\t")
    if not name.startswith('"'):
        return name
    one_character_per_byte = codecs.decode(os.fsencode(name[1:-1]), "unicode_escape")
    return os.fsdecode(one_character_per_byte.encode("latin-1"))
