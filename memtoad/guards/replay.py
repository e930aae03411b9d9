"""Trying a guard on recent history."""

from __future__ import annotations

from typing import Any

from memtoad import files
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.gate.commits import PATCH, violations
from memtoad.guards.guard import Guard, changed_lines
from memtoad.project import Project


def guard_for(project: Project, slug: str, pattern: str | None, globs: list[str] | None) -> Guard:
    """Return an entry's guard, with the parts that are being tried in place of its own."""
    if not (pattern and globs):
        entry = Diary.read(project).get(slug)
        slug, pattern, globs = entry.slug, pattern or entry.forbid, globs or entry.applies_to
    if not (pattern and globs):
        raise MemtoadError(
            "no_guard",
            f"{slug} needs both Forbid and Applies to. Try some with --forbid and --applies-to.",
        )
    return Guard(slug, globs, pattern, "", "")


def replay(
    project: Project, guard: Guard, limit: int, samples: list[str]
) -> tuple[list[dict[str, Any]], int]:
    """Return the lines that the guard would have stopped, and how many commits were read."""
    git = project.git
    options = ("--no-merges", "--no-show-signature", "--root", f"-n{limit}", "--format=%x00%H")
    patches = [
        text.partition("\n")[::2] for text in git.ask("log", *options, *PATCH).split("\0")[1:]
    ]
    pending = ("uncommitted", git.ask("diff-index", *PATCH, "HEAD", "--"))
    hits = [
        (commit, file.path, number, file.added[number])
        for commit, patch in (pending, *patches)
        for _, file, number in violations([guard], patch)
    ]
    untracked = filter(guard.covers, git.paths("ls-files", "--others", "--exclude-standard"))
    texts = {
        name: (files.read_bytes(project.path(name)) or b"").decode("utf-8", "replace")
        for name in untracked
    }
    for name, text in {**texts, "--line": "\n".join(samples)}.items():
        added = changed_lines("", text)[0]
        hits += [
            ("uncommitted", name, number, added[number]) for number in guard.offending(added, [])
        ]
    if guard.problem:
        raise MemtoadError("bad_guard", guard.complaint())
    found = [
        {"commit": c, "file": f, "line": n, "text": text.strip()[:200]} for c, f, n, text in hits
    ]
    return found, len(patches)
