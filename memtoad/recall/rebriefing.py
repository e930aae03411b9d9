"""Briefing again, on a host that drops the briefing when it compacts a context."""

from __future__ import annotations

from memtoad.hosts.messages import Event
from memtoad.recall.shown import Shown

_HEARD_AT = ("prompt", "before_file", "before_command", "after_command")


def is_due(event: Event) -> bool:
    """Take note of a compaction, and say yes at the first event after it that the model hears."""
    shown = Shown(event.session, event.agent)
    if event.moment == "before_compaction":
        shown.clear()
        shown.add_new(["was compacted"])
    if event.moment not in _HEARD_AT or "was compacted" not in shown:
        return False
    return bool(shown.add_new(["was briefed again"]))  # of parallel hooks, only one does it
