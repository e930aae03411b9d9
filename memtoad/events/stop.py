"""The checkpoint reminder, when the agent is about to finish."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.gate import checkpoint
from memtoad.hosts.messages import SILENCE, Event, Reply


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    return checkpoint.remind(event, project)
