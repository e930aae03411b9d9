"""What the agent and the user are told about guards."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from memtoad.errors import MemtoadError
from memtoad.guards.guard import Guard
from memtoad.hosts.messages import SILENCE, Reply
from memtoad.project import Project
from memtoad.recall.shown import Shown

# How much a message quotes.
TEXT_LENGTH = 200
_FIELD_LENGTH = 1500
_EXPLAINED_PROBLEMS = 3
_NAMED_PROBLEMS = 50


def rule_and_reason(project: Project, guard: Guard) -> str:
    """Quote the entry, with its stale mark: the rule may call for code that is gone."""
    why = guard.why[:_FIELD_LENGTH] or "not recorded."
    lines = [f"Rule: {guard.rule[:_FIELD_LENGTH]}", f"Why: {why}"]
    with contextlib.suppress(MemtoadError):  # the denial stands without a mark
        lines += _cautions(project, guard.slug)
    return "\n".join(lines)


def _cautions(project: Project, slug: str) -> list[str]:
    # Only a denial comes here, and these take an interpreter start to load.
    from memtoad.diary.stale.gone import caution
    from memtoad.diary.stale.remembered import remembered_marks
    from memtoad.recall.index import with_index

    keys = [slug.casefold()]
    doubtful = with_index(
        project, lambda index: index.possibly_stale(map(index.entry, index.with_keys(keys)))
    )
    return [caution(gone) for gone in remembered_marks(project, doubtful).values()]


def complaints(shown: Shown, guards: Iterable[Guard]) -> Reply:
    """Tell the user and the model of the guards that failed to judge something, once each."""
    troubled = {guard.complaint(): guard.slug for guard in guards if guard.problem}
    new = shown.add_new(list(troubled))
    if not new:
        return SILENCE
    message = "Memtoad: " + " ".join(new[:_EXPLAINED_PROBLEMS])
    if others := [troubled[complaint] for complaint in new[_EXPLAINED_PROBLEMS:]]:
        message += f" {len(others)} more were skipped: {', '.join(others[:_NAMED_PROBLEMS])}."
    return Reply(context=message, notice=message)
