"""Which commits a range holds, and which commit brought in a line."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.errors import MemtoadError
from memtoad.gate import rule
from memtoad.git import Git


class Range(NamedTuple):
    """What `end` has and `start` lacks. Its net change leads from `base` to `end`."""

    start: str
    end: str
    base: str


class Commits(NamedTuple):
    """The commits of a range other than merges, oldest first."""

    judged: list[str]
    waived: list[str]  # by their message, which includes reverts and cherry-picks


def resolve_range(git: Git, revisions: str) -> Range:
    """Read `A..B` or `A...B`, in which a missing side stands for HEAD."""
    sides = [git.commit_id(side or "HEAD") for side in re.split(r"\.\.\.?", revisions, maxsplit=1)]
    if ".." in revisions and all(sides):
        start, end = sides
        if base := git.ask("merge-base", start, end):
            return Range(start, end, base)
        if not is_shallow(git):  # the two histories are unrelated
            return Range(start, end, git.empty_tree())
    raise MemtoadError(
        "bad_range",
        f"'{revisions}' is not a range in this repository. Give one such as origin/main..HEAD; "
        "in CI, fetch the whole history first.",
    )


def is_shallow(git: Git) -> bool:
    """Say whether the clone lacks its older commits."""
    return git.ask("rev-parse", "--is-shallow-repository") == "true"


def commits_of(git: Git, span: Range) -> Commits:
    """List a range's commits."""
    options = ("-z", "--no-merges", "--no-show-signature", "--reverse", "--format=%H %B")
    commits = Commits([], [])
    for record in git.run("log", *options, f"{span.start}..{span.end}", "--").split("\0")[:-1]:
        commit, _, message = record.partition(" ")
        if rule.is_exempt_message(message):
            commits.waived.append(commit)
        else:
            commits.judged.append(commit)
    return commits


def line_origins(git: Git, path: str, *revisions: str) -> dict[int, str]:
    """Map each line's number to the commit that last changed more than its white space."""
    output = git.ask("blame", "--porcelain", "-w", "--ignore-revs-file=", *revisions, "--", path)
    headers = re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+)", output)
    return {int(number): commit for commit, number in headers}
