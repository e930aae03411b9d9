"""Merging diary files on disk: for git as its driver, or after git has given up."""

from __future__ import annotations

import os
import re

from memtoad import files
from memtoad.diary import markdown
from memtoad.diary.merge import merge_texts
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.project import DIARY_FILES, Project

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
    with files.Lock(project.clone_path("diary.lock")):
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


def _versions(project: Project, name: str, text: str) -> list[str]:
    """Return base, ours and theirs, from the index if that loses no edit made since."""
    base, ours, theirs = (_HUNK.sub(lambda hunk, n=n: hunk[n] or "", text) for n in (2, 1, 3))  # type: ignore[misc]
    if any(map(markdown.conflict_lines, (ours, theirs))):
        raise MemtoadError(
            "broken_markers", f"{name} has incomplete conflict markers. Resolve it by hand."
        )
    calls = [project.git.call("cat-file", "--filters", f":{n}:./{name}") for n in (1, 2, 3)]
    staged = [output for _, output, _ in calls]
    if not (calls[1][0] or calls[2][0]):
        old, left, right, now = (_lines(version) for version in (*staged, ours + "\n" + theirs))
        if now <= left | right and now >= (left | right) - old | (left & right):
            return staged
        raise MemtoadError(
            "edited_since",
            f"{name} was edited after the conflict, and merging again would lose that. Finish by "
            f"hand, or start over with `git checkout --merge {name}`.",
        )
    if any(hunk[2] is None for hunk in _HUNK.finditer(text)):
        base = ""  # without the common ancestor, every difference within an entry is a conflict
    return [base, ours, theirs]


def _lines(text: str) -> set[str]:
    """Numbers and dates are left out, since a merge by the driver rewrites them."""
    lines = (line for line in text.splitlines() if "last updated" not in line.lower())
    return {line.lstrip("\ufeff 0123456789") for line in lines} - {"", "---", markdown.SENTINEL}
