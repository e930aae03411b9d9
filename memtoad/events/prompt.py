"""Entries that bear on the user's prompt."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.events._offering import offered
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.recall import unprompted
from memtoad.recall.index import with_index


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    prompt = event.prompt
    if project.config.recall != "full" or not prompt.strip():
        return SILENCE
    offers = with_index(project, lambda index: unprompted.for_prompt(index, prompt))
    return offered(event, project, offers, "this request")
