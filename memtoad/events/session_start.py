"""The briefing, when a session starts."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.recall.advertised import provide_short_command
from memtoad.recall.briefing.delivery import brief_session
from memtoad.recall.shown import Shown


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    shown = Shown(event.session, event.agent)
    if not event.resumed:
        shown.clear()
    if project.config.recall == "off":
        return SILENCE
    provide_short_command(project)
    return Reply(context=brief_session(project, event.cwd, shown))
