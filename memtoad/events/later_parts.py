"""The pages of a long list of names, which Claude Code takes through a hook each.

Up to six of these start at once, so they share their work through the cache and import little.
"""

from __future__ import annotations

import contextlib

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.events import entry_stamps, project_of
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
    pages = _pages(project)
    if number > len(pages):
        return SILENCE
    given.add_new([key])
    return Reply(context=pages[number - 1])


def _pages(project: Project) -> list[str]:
    path = project.derived_path("name-pages.json")
    source = f"{entry_stamps(project)} {project.config.briefing_limit}"
    cached = files.read_state(path)
    if cached.get("source") == source:
        return list(cached["pages"])
    from memtoad.recall.briefing.delivery import name_pages

    pages = name_pages(project)
    with contextlib.suppress(MemtoadError, OSError):  # an unwritable cache only costs time
        files.write_state(path, {"source": source, "pages": pages})
    return pages
