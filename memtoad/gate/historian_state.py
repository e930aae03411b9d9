"""How long ago the historian last ran in full, which is when a decision was last committed."""

from __future__ import annotations

from typing import NamedTuple

from memtoad import files
from memtoad.gate.cursor import state_path
from memtoad.project import Project

FILE = "historian_state.json"


class HistorianState(NamedTuple):
    """The fields have the names that they have in the file."""

    commits_since_last_full: int = 0
    last_full_run_commit: str | None = None
    last_full_run_date: str | None = None  # such as 2026-03-02T09:30:00Z


def read_state(project: Project) -> HistorianState:
    """Read the file. A damaged field starts afresh."""
    stored = files.read_state(state_path(project, FILE))
    count = stored.get("commits_since_last_full")
    if type(count) is not int or count < 0:  # `isinstance` would let `true` pass
        count = 0
    return HistorianState(
        commits_since_last_full=count,
        last_full_run_commit=_text(stored.get("last_full_run_commit")),
        last_full_run_date=_text(stored.get("last_full_run_date")),
    )


def write_state(project: Project, state: HistorianState) -> None:
    """Write our fields, and keep any others that the file has."""
    path = state_path(project, FILE)
    files.write_state(path, {**files.read_state(path), **state._asdict()})


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
