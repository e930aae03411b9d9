"""The commits that were made in this checkout, and when. A pull brings none."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from memtoad.project import Project

Action = Literal[
    "commit",
    "amend",
    "conclusion",  # the `git commit` that ends a merge or a cherry-pick
    "automatic",  # a commit that merge, revert or cherry-pick made by itself
    "reset",
    "move",  # anything else that moved HEAD
]

_ROW_LIMIT = 1000
_CLOCK_TOLERANCE = 2  # seconds between a commit's row and its file, if both were written at once


class Row(NamedTuple):
    """One movement of HEAD."""

    commit: str
    second: int
    action: Action
    previous: str = ""  # where HEAD was before

    @property
    def is_gated(self) -> bool:
        """Whether this is a commit that the rule applies to."""
        return self.action in ("commit", "amend")

    @property
    def is_amend(self) -> bool:
        """Whether this commit took the place of the one before it."""
        return self.action == "amend"


class Reflog(NamedTuple):
    """What the reflog says about commits."""

    commits: list[Row]  # newest first
    undone: set[str]  # those that a reset took back, whose update is free to serve again
    began: int  # the time of the oldest row
    objects_folder: str
    head: str = ""

    @property
    def newest(self) -> str:
        """The latest commit, if there is any."""
        return self.commits[0].commit if self.commits else ""

    def before(self, position: int) -> Reflog:
        """Return the log as it was when `commits[position]` was about to be made."""
        return self._replace(
            commits=self.commits[position + 1 :], head=self.commits[position].previous
        )

    def update_needed_since(self, *, amending: bool) -> float:
        """Return the time after which a diary update counts for the next commit."""
        rows = [row for row in self.commits if row.is_gated and row.commit not in self.undone]
        if not amending:
            return self.exact_time(rows[0]) if rows else self.began
        # An amend shares the update of the commit that it rewrites, so look behind that one.
        amended = self.head
        made_here = {row.commit for row in rows}
        for row, earlier in zip(rows, rows[1:]):
            if amended in made_here and row.commit != amended:  # it is another branch's
                continue
            if not row.is_amend:
                return self.exact_time(earlier)
            amended = row.previous
        return 0

    def exact_time(self, row: Row) -> float:
        """Return a row's time. The reflog has whole seconds, so the commit's file adds the rest."""
        path = os.path.join(self.objects_folder, row.commit[:2], row.commit[2:])
        if not os.path.exists(path):  # it has been packed
            return row.second
        written = os.path.getmtime(path)
        return written if abs(written - row.second) < _CLOCK_TOLERANCE else row.second


def read_reflog(project: Project) -> Reflog:
    """Read the recent part of HEAD's reflog."""
    options = ("--no-show-signature", "--date=unix", f"-n{_ROW_LIMIT}")
    lines = project.git.paths("log", "-g", *options, "--format=%H %gd %gs", "HEAD", "--")
    if not lines:  # the reflog is switched off, so take every commit for one made here
        lines = project.git.paths("log", *options, "--format=%H %ct commit:", "HEAD", "--")
    rows = [_row(line, older) for line, older in zip(lines, [*lines[1:], ""])]
    return Reflog(
        commits=[row for row in rows if row.action not in ("reset", "move")],
        undone=_undone(rows),
        began=rows[-1].second if rows else 0,
        objects_folder=os.path.join(project.common_git_dir, "objects"),
        head=rows[0].commit if rows else "",
    )


def _row(line: str, older_line: str) -> Row:
    commit, selector, subject = line.split(" ", 2)
    second = selector.removeprefix("HEAD@{").removesuffix("}")
    return Row(commit, int(second), _action(subject), previous=older_line.partition(" ")[0])


def _action(subject: str) -> Action:
    if subject.startswith(("commit:", "commit (initial):")):
        return "commit"
    if subject.startswith("commit (amend):"):
        return "amend"
    if subject.startswith("commit"):
        return "conclusion"
    if subject.startswith(("revert:", "cherry-pick:")):
        return "automatic"
    if subject.startswith("merge ") and ": Merge made by" in subject:
        return "automatic"
    if subject.startswith("reset:"):
        return "reset"
    return "move"


def _undone(rows: list[Row]) -> set[str]:
    """Walk back from each reset to its target, and collect the commits on the way."""
    undone: set[str] = set()
    on_the_way: list[str] = []
    target = ""
    for row in rows:
        if row.commit == target:
            undone.update(on_the_way)
            target = ""
        if row.action == "reset" and not target:
            target = row.commit
            on_the_way = []
        elif row.action in ("commit", "amend", "conclusion"):
            on_the_way.append(row.commit)
        else:  # HEAD came from somewhere else, so the rows before this are another line of work
            target = ""
    if rows:
        undone.discard(rows[0].commit)  # a later reset brought it back
    return undone
