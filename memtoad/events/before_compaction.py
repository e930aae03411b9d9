"""Advice for the summariser."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply

_BEFORE_COMPACTION = (
    "Keep in the summary, each with its reason, every decision made and every lesson learned in "
    "this session that is not yet recorded in {}/, along with rejected options and open work."
)


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None or project.config.recall == "off":
        return SILENCE
    return Reply(context=_BEFORE_COMPACTION.format(project.diary.folder))
