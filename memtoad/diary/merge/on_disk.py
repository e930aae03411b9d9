"""Merging diary files on disk: for git as its driver, or after git has given up."""

from __future__ import annotations

import os
import re

from memtoad import files
from memtoad.diary.merge.merger import merge_texts
from memtoad.diary.merge.units import Sides
from memtoad.diary.write import disk
from memtoad.diary.write.journal import Revision
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.project import Project
from memtoad.text import markdown

_HUNK = re.compile(
    r"(?ms)^<{7}(?: [^\n]*)?\r?\n(?P<ours>.*?)"
    r"(?:^\|{7}(?: [^\n]*)?\r?\n(?P<base>.*?))?"  # only the diff3 styles show the base
    r"^={7}\r?\n(?P<theirs>.*?)^>{7}[^\n]*\n?"
)


def drive(base: str, ours: str, theirs: str, marker_size: int) -> int:
    """Merge three files into `ours`, and return the number of conflicts."""
    paths = (base, ours, theirs)
    for path in paths:
        if not os.path.exists(path):
            raise MemtoadError("not_found", f"{path} does not exist. Give BASE, OURS and THEIRS.")
    try:
        texts = Sides(*(files.read_text(path) or "" for path in paths))
    except MemtoadError:  # not text that we can read, so let git do what it would have done
        failed, _, _ = Git(os.getcwd()).call("merge-file", ours, base, theirs)
        return 1 if failed else 0
    text, conflicts = merge_texts(*texts, marker_size=marker_size)
    files.write_all({ours: text}, durable=False)  # git reads it at once, and then deletes it
    return conflicts


def resolve(project: Project, names: list[str]) -> dict[str, int]:
    """Merge each conflicted diary file again. Returns the conflicts that each has left."""
    left: dict[str, int] = {}

    def plan() -> list[Revision]:
        left.clear()
        revisions = []
        unmerged = project.git.paths("diff-files", "--name-only", "--relative", "--diff-filter=U")
        for name in names or project.diary:
            text = files.read_text(project.diary_path(name)) or ""
            # Git may put its markers inside a code fence, where they look like a quotation.
            if markdown.conflict_lines(text) or (name in unmerged and _HUNK.search(text)):
                merged, left[name] = merge_texts(*_versions(project, name, text))
                revisions.append(Revision(name, text, merged))
        return revisions

    disk.change(project, plan, undoable=False)
    return left


def _versions(project: Project, name: str, text: str) -> Sides:
    """Take the sides from the file, not from git, so that later hand edits survive."""
    ours = _side(text, "ours")
    theirs = _side(text, "theirs")
    if markdown.conflict_lines(ours) or markdown.conflict_lines(theirs):
        raise MemtoadError(
            "broken_markers", f"{name} has incomplete conflict markers. Resolve it by hand."
        )
    # Stage 1 of the index is the common ancestor, for as long as the merge is under way.
    failed, base, _ = project.git.call("cat-file", "--filters", f":1:./{name}")
    if failed:  # without an ancestor, every difference within an entry is a conflict
        shows_base = all(hunk["base"] is not None for hunk in _HUNK.finditer(text))
        base = _side(text, "base") if shows_base else ""
    return Sides(base, ours, theirs)


def _side(text: str, side: str) -> str:
    return _HUNK.sub(lambda hunk: hunk[side], text)
