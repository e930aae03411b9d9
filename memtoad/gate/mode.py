"""Choosing how much the historian has to do before a commit."""

from __future__ import annotations

import os
from typing import Any

from memtoad.gate import recorder, rule
from memtoad.project import DIARY_FILES, Project
from memtoad.text import dates

_COMMITS = 5
_DAYS = 3
_SOURCE = set(
    """.py .pyi .ts .tsx .js .jsx .mjs .cjs .vue .svelte .go .rb .java .rs .cs .cpp .cc .cxx .c .h
    .hpp .swift .kt .kts .scala .php .ex .exs .dart .lua .zig .m .mm .sql .sh .bash .zsh
    .ps1""".split()
)


def uncommitted(project: Project) -> dict[str, str]:
    """Map the changed and the untracked files to A, M or D."""
    found = {}
    for line in project.git.paths("status", "--porcelain", "-uall", "--no-renames", "--", "."):
        status = "D" if "D" in line[:2] else "A" if line[0] in "A?" else "M"
        found[line[3 + len(project.prefix) :]] = status
    return found


def commit_mode(project: Project) -> dict[str, Any]:
    """Return `SKIP`, `LIGHTWEIGHT` or `FULL`, with the reasons and the files to stage."""
    git = project.git
    changes, basis = git.changes("diff", "--cached"), "staged"
    if all(path in DIARY_FILES for path in changes):  # an earlier /committer stages only these
        changes, basis = uncommitted(project), "changed and untracked"
    code = {path: changes[path] for path in rule.code_in(project, changes)}
    reasons = _reasons_for_full(project, code) if code else []
    mode = "FULL" if reasons else "LIGHTWEIGHT" if code else "SKIP"
    if not changes:
        reasons = ["nothing has changed"]
    elif not code:
        reasons = [f"every {basis} file is documentation"]
    elif not reasons:
        reasons = [f"the {basis} files are not source code, and none is added or deleted"]
    present = [name for name in DIARY_FILES if os.path.exists(project.path(name))]
    unseen = rule.unseen_files(project, present)
    return {
        "mode": mode,
        "reasons": reasons,
        "basis": basis,
        "files": sorted(changes),
        "stage": [name for name in present if name not in unseen],
    }


def _reasons_for_full(project: Project, code: dict[str, str]) -> list[str]:
    reasons = []
    if source := [path for path in code if os.path.splitext(path)[1].lower() in _SOURCE]:
        reasons.append(f"source code changed ({source[0]})")
    for status, verb in (("A", "added"), ("D", "deleted")):
        if paths := [path for path in code if code[path] == status]:
            reasons.append(f"a file is {verb} ({paths[0]})")
    state = recorder.read_state(project)
    if state["commits_since_last_full"] >= _COMMITS:
        reasons.append(f"{state['commits_since_last_full']} commits since the last full run")
    day = dates.read_date(state["last_full_run_date"] or "")
    if day.day:
        age = day.days_ago()
        if age > _DAYS:
            reasons.append(f"the last full run was {age} days ago")
    return reasons
