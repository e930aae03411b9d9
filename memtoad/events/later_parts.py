"""The pages of a long list of names, which Claude Code takes through a hook each.

Up to six of these start at once, so they share their work through the cache and import little.
"""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.session_facts import SessionFacts


def later_part(event: Event, number: int) -> Reply:
    """Give one page, counted from 1, unless the context still has it."""
    project = project_of(event)
    if project is None or project.config.recall == "off":
        return SILENCE
    # The first part runs at the same time and may clear the context's facts, so these lie apart.
    given = SessionFacts(event.session, f"{event.agent}-parts")
    key = f"{number} {project.root}"
    if event.resumed and key in given:
        return SILENCE
    source = [project.entry_stamps(), project.config.briefing_limit]
    pages = project.derived("name-pages.json", source, lambda: _pages(project))
    if number > len(pages):
        return SILENCE
    given.add_new([key])
    return Reply(context=pages[number - 1])


def _pages(project: Project) -> list[str]:
    from memtoad.recall.briefing.delivery import name_pages

    return name_pages(project)
