"""Before a context is compacted or a turn ends, the agent is reminded of what is not recorded."""

from __future__ import annotations

import os
import time

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project

_BEFORE_COMPACTION = (
    "Keep in the summary, each with its reason, every decision made and every lesson learned in "
    "this session that is not yet recorded in {}/, along with rejected options and open work."
)

_MINUTES = 30
_REMINDER = (
    f"Memtoad: code has changed and the last checkpoint is over {_MINUTES} minutes old. If there "
    "is progress worth resuming from, run the context-capture skill with a summary. "
    "If not, just finish."
)


def before_compaction(event: Event) -> Reply:
    project = project_of(event)
    if project is None or project.config.recall == "off":
        return SILENCE
    return Reply(context=_BEFORE_COMPACTION.format(project.diary.folder))


def stop(event: Event) -> Reply:
    """Force one more turn when code is newer than a stale diary, once for each checkpoint."""
    project = project_of(event)
    # The forced turn ends in another stop, which must stay silent.
    if not project or not project.config.checkpoint_reminder or event.forced:
        return SILENCE
    checkpoint = _last_written(project)
    if time.time() - checkpoint < _MINUTES * 60:
        return SILENCE
    key = f"checkpoint {checkpoint}"
    if key in event.facts or not _code_changed(project, checkpoint):
        return SILENCE
    if not event.facts.add_new([key]):  # a parallel hook was quicker
        return SILENCE
    return Reply(denial=_REMINDER)


def _last_written(project: Project) -> float:
    paths = [project.diary_path(name) for name in project.diary]
    return max((os.path.getmtime(path) for path in paths if os.path.exists(path)), default=0)


def _code_changed(project: Project, since: float) -> bool:
    # Most stops end before this, and would wait for the imports.
    from memtoad.gate import rule
    from memtoad.gate.staging import uncommitted_changes

    for name in rule.code_in(project, uncommitted_changes(project)):
        path = project.path(name)
        if not os.path.exists(path) or os.path.getmtime(path) > since:  # a deletion has no time
            return True
    return False
