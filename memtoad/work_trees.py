"""A clone's work trees, read from its git folder. Hooks cannot afford to ask git."""

from __future__ import annotations

import os
import re

from memtoad import files
from memtoad.git import Git

_PLAIN_INDEXES = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # version 4 abbreviates its paths
_SPARSE_INDEX = b"sdir\0\0\0\0"  # it names a whole folder in place of its files


def main_top(common_git_dir: str) -> str:
    """Return the top of the main work tree, or nothing when the git folder names none."""
    config = os.fsdecode(files.read_bytes(os.path.join(common_git_dir, "config")) or b"")
    if re.search(r"(?im)^\s*bare\s*=\s*true", config):
        return ""
    if named := re.search(r'(?im)^\s*worktree\s*=\s*"?([^"\r\n]+)', config):  # a submodule
        return os.path.realpath(os.path.join(common_git_dir, named[1]))
    parent, name = os.path.split(common_git_dir)
    return os.path.realpath(parent) if name == ".git" else ""


def linked_tops(common_git_dir: str) -> list[str]:
    """Return the top of each linked work tree that is still there."""
    folder = os.path.join(common_git_dir, "worktrees")
    if not os.path.isdir(folder):
        return []
    tops = []
    for name in sorted(os.listdir(folder)):
        pointer = files.read_bytes(os.path.join(folder, name, "gitdir")) or b""
        entry = os.path.join(folder, name, os.fsdecode(pointer).strip())
        if os.path.isfile(entry):
            tops.append(os.path.realpath(os.path.dirname(entry)))
    return tops


def index_holds(git_dir: str, path: str) -> bool | None:
    """Say whether a work tree's index holds a path, or None if only git could tell."""
    index_path = os.path.join(git_dir, "index")
    if not os.path.exists(index_path):
        return False
    with open(index_path, "rb") as file:
        index = file.read()
    is_split = any(entry.startswith("sharedindex.") for entry in os.listdir(git_dir))
    if not index.startswith(_PLAIN_INDEXES) or is_split or _SPARSE_INDEX in index:
        return None
    name = os.fsencode(path)
    if len(name).to_bytes(2, "big") + name + b"\0" in index:  # its length precedes a path
        return True
    return None if name + b"\0" in index else False


def is_tracked(top: str, git_dir: str, path: str) -> bool:
    """Say whether git tracks a path. Only an unusual index takes a git call."""
    held = index_holds(git_dir, path)
    if held is not None:
        return held
    index_path = os.path.join(git_dir, "index")
    # Within a git hook, the inherited variables name the work tree that is committing.
    place = {"GIT_DIR": git_dir, "GIT_WORK_TREE": top, "GIT_INDEX_FILE": index_path}
    return bool(Git(top, place).run("ls-files", "--", f":(literal){path}"))
