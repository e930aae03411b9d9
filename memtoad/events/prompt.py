"""Entries that bear on the user's prompt, or on a file that it mentions."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.events._offering import Expected, names_within, offered
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.recall import unprompted
from memtoad.recall.briefing.unnamed import unnamed_for_prompt
from memtoad.recall.index import Index, with_index
from memtoad.session_facts import SessionFacts


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    if project.config.recall != "full" or not event.prompt.strip():
        return SILENCE
    mentioned = names_within(project, [file.path for file in event.files])

    def look_up(index: Index) -> tuple[unprompted.Reading, list[unprompted.Offer]]:
        return unprompted.read(index, event.prompt), unprompted.for_files(index, mentioned)

    reading, for_files = with_index(project, look_up)
    Expected(event).add(reading.likely())
    reply = offered(event, project, unprompted.for_prompt(reading) + for_files, "this request")
    # This comes last, so that it does not name what was just given.
    shown = SessionFacts(event.session, event.agent)
    unnamed = with_index(project, lambda index: unnamed_for_prompt(index, shown, reading))
    return Reply(context=f"{reply.context}\n{unnamed}".strip())
