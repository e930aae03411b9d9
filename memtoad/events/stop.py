"""The checkpoint reminder, when the agent is about to finish."""

from __future__ import annotations

import os
import time

from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import DIARY_FILES
from memtoad.recall.shown import Shown

_CHECKPOINT_SECONDS = 30 * 60


def handle(event: Event) -> Reply:
    """Remind once per checkpoint. The forced turn ends in another Stop, which must stay silent."""
    project = project_of(event)
    if project is None:
        return SILENCE
    if not project.config.checkpoint_reminder or event.forced:
        return SILENCE
    paths = filter(os.path.exists, map(project.path, DIARY_FILES))
    checkpoint = max(map(os.path.getmtime, paths))
    key = f"checkpoint {checkpoint}"
    if time.time() - checkpoint < _CHECKPOINT_SECONDS or key in Shown(event.session, event.agent):
        return SILENCE
    from memtoad.gate import rule
    from memtoad.gate.mode import uncommitted

    code = map(project.path, rule.code_in(project, uncommitted(project)))
    fresh = any(not os.path.exists(path) or os.path.getmtime(path) > checkpoint for path in code)
    if not fresh or not Shown(event.session, event.agent).add_new([key]):
        return SILENCE
    reason = (
        "Memtoad: code has changed and the last checkpoint is over 30 minutes old. If there is "
        "progress worth resuming from, run /context-capture with a summary. If not, just finish."
    )
    return Reply(denial=reason)
