"""Merging diary files on disk: for git as its driver, or after git has given up."""

from __future__ import annotations

import os
import re

from memtoad import files
from memtoad.diary.merge import merge_texts
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.project import DIARY_FILES, Project
from memtoad.text import markdown

_HUNK = re.compile(
    r"(?ms)^<{7}(?: [^\n]*)?\r?\n(.*?)(?:^\|{7}(?: [^\n]*)?\r?\n(.*?))?"
    r"^={7}\r?\n(.*?)^>{7}[^\n]*\n?"
)


def drive(base: str, ours: str, theirs: str, marker_size: int) -> int:
    """Merge three files into `ours`, and return the number of conflicts."""
    for path in (base, ours, theirs):
        if not os.path.exists(path):
            raise MemtoadError("not_found", f"{path} does not exist. Give BASE, OURS and THEIRS.")
    try:
        old, left, right = (files.read_text(path) or "" for path in (base, ours, theirs))
    except MemtoadError:  # not text that we can read, so let git do what it would have done
        return int(Git(os.getcwd()).call("merge-file", ours, base, theirs)[0] != 0)
    text, conflicts = merge_texts(old, left, right, marker_size=marker_size)
    files.write_all({ours: text}, durable=False)
    return conflicts


def resolve(project: Project, names: list[str]) -> dict[str, int]:
    """Merge each conflicted diary file again. Returns the conflicts that each has left."""
    left: dict[str, int] = {}
    with files.locked(project.clone_path("diary.lock")):
        texts: dict[str, str] = {}
        unmerged = set(
            project.git.paths("diff-files", "--name-only", "--relative", "--diff-filter=U")
        )
        for name in names or DIARY_FILES:
            text = files.read_text(project.path(name)) or ""
            if markdown.conflict_lines(text) or (name in unmerged and _HUNK.search(text)):
                texts[project.path(name)], left[name] = merge_texts(*_versions(project, name, text))
        files.write_all(texts)
    return left


def _versions(project: Project, name: str, text: str) -> tuple[str, str, str]:
    """Return base, ours and theirs. The sides come from the file, so later hand edits survive."""

    def side(group: int) -> str:
        return _HUNK.sub(lambda hunk: hunk[group] or "", text)

    ours, theirs = side(1), side(3)
    if any(map(markdown.conflict_lines, (ours, theirs))):
        raise MemtoadError(
            "broken_markers", f"{name} has incomplete conflict markers. Resolve it by hand."
        )
    missing, base, _ = project.git.call("cat-file", "--filters", f":1:./{name}")
    if missing:  # without a common ancestor, every difference within an entry is a conflict
        base = side(2) if all(hunk[2] is not None for hunk in _HUNK.finditer(text)) else ""
    return base, ours, theirs
