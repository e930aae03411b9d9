"""What the agent and the user are told about guards."""

from __future__ import annotations

from collections.abc import Iterable

from memtoad.guards.guard import Guard
from memtoad.hosts.messages import SILENCE, Reply
from memtoad.session_facts import SessionFacts

# How much a message quotes.
TEXT_LENGTH = 200
_FIELD_LENGTH = 1500
_EXPLAINED_PROBLEMS = 3
_NAMED_PROBLEMS = 50


def rule_and_reason(guard: Guard) -> str:
    """Return two lines that quote the entry."""
    why = guard.why[:_FIELD_LENGTH] or "not recorded."
    return f"Rule: {guard.rule[:_FIELD_LENGTH]}\nWhy: {why}"


def complaints(shown: SessionFacts, guards: Iterable[Guard]) -> Reply:
    """Tell the user and the model of the guards that failed to judge something, once each."""
    troubled = {guard.complaint(): guard.slug for guard in guards if guard.problem}
    new = shown.add_new(list(troubled))
    if not new:
        return SILENCE
    message = "Memtoad: " + " ".join(new[:_EXPLAINED_PROBLEMS])
    if others := [troubled[complaint] for complaint in new[_EXPLAINED_PROBLEMS:]]:
        message += f" {len(others)} more were skipped: {', '.join(others[:_NAMED_PROBLEMS])}."
    return Reply(context=message, notice=message)
