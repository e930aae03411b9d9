"""The briefing, when a subagent starts. It inherits none from its session."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.recall.briefing.delivery import brief_subagent
from memtoad.session_facts import SessionFacts


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None or project.config.recall == "off":
        return SILENCE
    shown = SessionFacts(event.session, event.agent)
    return Reply(context=brief_subagent(project, event.cwd, shown))
