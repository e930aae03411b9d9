"""Counting commits in `historian_state.json`, and noticing those that missed the diary."""

from __future__ import annotations

import os
import time

from memtoad import files
from memtoad.gate import rule
from memtoad.hosts import claude_folders
from memtoad.project import DECISIONS, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STATE = "historian_state.json"
_CURSOR = "memtoad_last_recorded"
_LOCK = "memtoad_recorder.lock"
STATE_FILES = (_STATE, _CURSOR, _LOCK)


def read_state(project: Project) -> dict[str, Any]:
    """Return the historian's state. Damaged fields start afresh, and unknown ones are kept."""
    state = files.read_state(_path(project, _STATE))
    count = state.get("commits_since_last_full")
    state["commits_since_last_full"] = count if type(count) is int and count > 0 else 0
    for name in ("last_full_run_commit", "last_full_run_date"):
        state[name] = state[name] if isinstance(state.get(name), str) else None
    return state


def has_news(project: Project) -> bool:
    """Say, without running git, whether HEAD may have moved since `record` last looked."""
    stamp = _stamp(project)
    return not stamp or _cursor(project)[:1] != [stamp]


def start(project: Project) -> None:
    """Mark where counting begins, unless that is known."""
    if not _cursor(project):
        _move_cursor(project, _stamp(project), rule.CommitLog(project))


def record(project: Project, started: float, committing: bool) -> tuple[str, rule.Miss] | None:
    """Count each new commit once. Returns the latest miss among those made after `started`.

    On the very first run, only a commit by the command that just ran (`committing`) is new.
    """
    with files.locked(_path(project, _LOCK), 3):
        stamp, log, cursor = _stamp(project), rule.CommitLog(project), _cursor(project)
        commits = [row[0] for row in log.rows]
        if cursor[1:] == ["none"] or (cursor[1:] and cursor[1] in commits):
            count = commits.index(cursor[1]) if cursor[1] in commits else len(commits)
        else:
            count = int(committing and bool(commits) and log.rows[0][1] >= started)
        state, latest = read_state(project), None
        for index in reversed(range(count)):
            changes = project.git.commit_changes(commits[index])
            since = log.time_before(index + 1, amending=log.is_amend(index))
            unseen = rule.ignored_update(project, since, log.time_at(index) + 1)
            if DECISIONS in changes or DECISIONS in unseen:
                state["commits_since_last_full"] = 0
                state["last_full_run_commit"] = commits[index]
                state["last_full_run_date"] = time.strftime(
                    "%Y-%m-%dT%H:%M:%SZ", time.gmtime(log.rows[index][1])
                )
            elif not log.is_amend(index):
                state["commits_since_last_full"] += 1
            gated = log.is_gated(index) and log.rows[index][1] >= started
            miss = rule.judge(project, changes) if gated else None
            if miss and not rule.ignored_update(project, since):
                latest = commits[index], miss
            elif log.is_amend(index):
                latest = None
        _move_cursor(project, stamp, log)
        if count:
            files.write_state(_path(project, _STATE), state)
        return latest


def _path(project: Project, name: str) -> str:
    return os.path.join(claude_folders.project_folder(project.root), name)


def _stamp(project: Project) -> str:
    for name in ("logs/HEAD", "reftable/tables.list"):
        path = os.path.join(project.git_dir, name)
        if os.path.exists(path):
            status = os.stat(path)
            return f"{status.st_size}:{status.st_mtime_ns}"
    return ""


def _cursor(project: Project) -> list[str]:
    """Return the reflog's stamp and the last commit counted."""
    data = files.read_bytes(_path(project, _CURSOR))
    return data.decode("latin-1").split(" ") if data else []


def _move_cursor(project: Project, stamp: str, log: rule.CommitLog) -> None:
    text = f"{stamp} {log.rows[0][0] if log.rows else 'none'}"
    files.write_all({_path(project, _CURSOR): text}, durable=False)
