"""One module for each moment at which a hook runs, with `handle(event) -> Reply`.

They hold no policy: they find the project, call the packages below, and word the answer.
"""

from __future__ import annotations

from memtoad.diary import access
from memtoad.diary.carry import carry_over
from memtoad.hosts.messages import Event
from memtoad.project import Project, find_project


def project_of(event: Event) -> Project | None:
    """Return the project that the session works in, if it has a diary."""
    project = find_project(event.cwd) or find_project(event.launch_folder)
    if project:
        access.prepare(project)
        carry_over(project)  # a failure must not turn the hooks off, and each command reports it
    return project if project and project.has_diary() else None
