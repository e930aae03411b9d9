"""Choosing how much the historian has to do before a commit."""

from __future__ import annotations

import os
import time
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.gate import rule
from memtoad.gate.bracket import concludes_operation
from memtoad.gate.ignored_diary import Move, has_ignored_update
from memtoad.gate.staging import stageable_files, uncommitted_changes
from memtoad.hosts import claude_folders
from memtoad.hosts.messages import Payload
from memtoad.project import Project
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

_STATE_FILE = "historian_state.json"
# In Claude Code's folder for the project. Earlier releases left the other two there.
STATE_FILES = (_STATE_FILE, "memtoad_last_recorded", "memtoad_recorder.lock")


class CommitMode(NamedTuple):
    """The fields are those of the JSON form."""

    mode: Mode
    reasons: list[str]
    basis: Basis
    files: list[str]  # those that were judged
    stage: list[str]  # the diary files that a commit can hold


def choose_mode(project: Project) -> CommitMode:
    """Judge the staged files, or all changes when no work is staged."""
    basis, changes = _next_commit(project)
    mode, reasons = _mode_and_reasons(project, changes, basis)
    return CommitMode(mode, reasons, basis, sorted(changes), stageable_files(project))


def lacks_update(project: Project) -> bool:
    """Say whether the gate would object to the next commit, even with the diary staged."""
    if not project.git_dir or project.config.commit_gate == "off":
        return False
    if concludes_operation(project) or rule.is_skip_variable_set():
        return False
    _, changes = _next_commit(project)
    if not rule.code_in(project, changes) or not rule.judge(project, uncommitted_changes(project)):
        return False
    return not has_ignored_update(project, amending=False)


def _next_commit(project: Project) -> tuple[Basis, rule.Changes]:
    staged = project.git.changes("diff", "--cached")
    if all(path in project.diary for path in staged):  # an earlier /committer stages only these
        return "changed and untracked", uncommitted_changes(project)
    return "staged", staged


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
    state = files.read_state(_state_path(project))
    if (count := _commits_since_full_run(state)) >= _COMMITS:
        reasons.append(f"{count} commits since the last full run")
    last_run = read_date(Payload(state).text("last_full_run_date"))
    if last_run.day and last_run.days_ago() > _DAYS:
        reasons.append(f"the last full run was {last_run.days_ago()} days ago")
    return reasons


def _commits_since_full_run(state: dict[str, object]) -> int:
    """A damaged count starts afresh."""
    count = state.get("commits_since_last_full")
    return count if type(count) is int and count > 0 else 0  # `isinstance` would let `true` pass


def count_commit(project: Project, move: Move, has_decision: bool) -> None:
    """Count one of the agent's commits. One that holds a decision shows a full run."""
    path = _state_path(project)
    state = {"last_full_run_commit": None, "last_full_run_date": None, **files.read_state(path)}
    count = _commits_since_full_run(state) + (0 if move.is_amend else 1)
    if has_decision:
        count = 0
        state["last_full_run_commit"] = move.commit
        state["last_full_run_date"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(move.second))
    files.write_state(path, {**state, "commits_since_last_full": count})


def _state_path(project: Project) -> str:
    return os.path.join(claude_folders.project_folder(project.root), _STATE_FILE)
