"""The commit gate, before each shell command."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.gate.may_commit import may_commit
from memtoad.hosts.messages import SILENCE, Event, Reply


def handle(event: Event) -> Reply:
    if not may_commit(event.command):
        return SILENCE
    # Few commands come this far, and the predictor takes over an interpreter start to load.
    from memtoad.gate.before_commit import judge_command

    return judge_command(event, project_of(event))
