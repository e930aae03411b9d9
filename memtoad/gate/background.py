"""Commands that outlive their tool call. A later hook has to speak of their commits."""

from __future__ import annotations

import re
import time

from memtoad.gate.exemptions import sets_skip_variable
from memtoad.gate.may_commit import may_commit
from memtoad.hosts.messages import Event
from memtoad.session_facts import SessionFacts

# The hooks are not always told when one ends, and a person's later commit is not the agent's.
_COMMITTING_SECONDS = 3600
_OTHER_SECONDS = 300
_SUBJECT = "background"


def is_left_running(event: Event) -> bool:
    """Say whether the host sent a command to the background, or it did so with `git commit &`."""
    if event.background:
        return True
    return may_commit(event.command) and bool(re.search(r"(?<![&>|<])&(?![&>])", event.command))


def expect_commit(event: Event) -> None:
    """Take the commits of the next while for the agent's own."""
    if sets_skip_variable(event.command):
        return
    now = time.time()
    start = now - (event.seconds or 0)
    end = now + (_COMMITTING_SECONDS if may_commit(event.command) else _OTHER_SECONDS)
    earlier_start, earlier_end = _period(event)
    if now < earlier_end:
        start = min(start, earlier_start)
    SessionFacts(event.session, event.agent).keep(_SUBJECT, f"{start} {max(end, earlier_end)}")


def running_since(event: Event) -> float | None:
    """Return when a command began that may still have been at work in the background."""
    start, end = _period(event)
    return start if time.time() < end else None


def _period(event: Event) -> tuple[float, float]:
    start, _, end = (SessionFacts(event.session, event.agent).kept(_SUBJECT) or "").partition(" ")
    try:
        return float(start), float(end)
    except ValueError:  # there was no such command
        return 0, 0
