"""Choosing how much the historian has to do before a commit."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from memtoad.gate import historian_state, rule
from memtoad.gate.uncommitted import uncommitted_changes
from memtoad.gate.unseen import unseen_files
from memtoad.project import DIARY_FILES, Project
from memtoad.text.dates import read_date

Mode = Literal["SKIP", "LIGHTWEIGHT", "FULL"]
Basis = Literal["staged", "changed and untracked"]

# Small changes add up, so a full run is due after so many commits, or more than so many days.
_COMMITS = 5
_DAYS = 3
_SOURCE_SUFFIXES = set(
    """.py .pyi .ts .tsx .js .jsx .mjs .cjs .vue .svelte .go .rb .java .rs .cs .cpp .cc .cxx .c .h
    .hpp .swift .kt .kts .scala .php .ex .exs .dart .lua .zig .m .mm .sql .sh .bash .zsh
    .ps1""".split()
)


class CommitMode(NamedTuple):
    """The fields are those of the JSON form."""

    mode: Mode
    reasons: list[str]
    basis: Basis
    files: list[str]  # those that were judged
    stage: list[str]  # the diary files that a commit can hold


def choose_mode(project: Project) -> CommitMode:
    """Judge the staged files, or all changes when no work is staged."""
    basis: Basis = "staged"
    changes: rule.Changes = project.git.changes("diff", "--cached")
    if all(path in DIARY_FILES for path in changes):  # an earlier /committer stages only these
        basis = "changed and untracked"
        changes = uncommitted_changes(project)
    mode, reasons = _mode_and_reasons(project, changes, basis)
    present = [name for name in DIARY_FILES if os.path.exists(project.path(name))]
    unseen = unseen_files(project, present)
    stage = [name for name in present if name not in unseen]
    return CommitMode(mode, reasons, basis, sorted(changes), stage)


def _mode_and_reasons(
    project: Project, changes: rule.Changes, basis: Basis
) -> tuple[Mode, list[str]]:
    if not changes:
        return "SKIP", ["nothing has changed"]
    code = {path: changes[path] for path in rule.code_in(project, changes)}
    if not code:
        return "SKIP", [f"every {basis} file is documentation"]
    if reasons := _weighty_changes(code) + _overdue(project):
        return "FULL", reasons
    return "LIGHTWEIGHT", [f"the {basis} files are not source code, and none is added or deleted"]


def _weighty_changes(code: rule.Changes) -> list[str]:
    reasons = []
    if source := [path for path in code if os.path.splitext(path)[1].lower() in _SOURCE_SUFFIXES]:
        reasons.append(f"source code changed ({source[0]})")
    if added := [path for path in code if code[path] == "A"]:
        reasons.append(f"a file is added ({added[0]})")
    if deleted := [path for path in code if code[path] == "D"]:
        reasons.append(f"a file is deleted ({deleted[0]})")
    return reasons


def _overdue(project: Project) -> list[str]:
    reasons = []
    state = historian_state.read_state(project)
    if state.commits_since_last_full >= _COMMITS:
        reasons.append(f"{state.commits_since_last_full} commits since the last full run")
    last_run = read_date(state.last_full_run_date or "")
    if last_run.day and last_run.days_ago() > _DAYS:
        reasons.append(f"the last full run was {last_run.days_ago()} days ago")
    return reasons
