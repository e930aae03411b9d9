"""The recorder, after each shell command, whether it succeeded or not."""

from __future__ import annotations

from memtoad.gate.cursor import projects_with_news
from memtoad.hosts.messages import SILENCE, Event, Reply


def handle(event: Event) -> Reply:
    projects = projects_with_news(event.command, event.cwd, event.launch_folder)
    if not projects:
        return SILENCE
    # Few commands move HEAD, and the recorder takes a third of an interpreter start to load.
    from memtoad.gate.after_commit import review_commits

    return review_commits(event, projects)
