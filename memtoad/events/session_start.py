"""The briefing, when a session starts."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.recall.brief import brief
from memtoad.recall.shown import Shown


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    if not event.resumed:
        Shown(event.session, event.agent).clear()
    if project.config.recall == "off":
        return SILENCE
    return Reply(context=brief(project, event.cwd).text)
