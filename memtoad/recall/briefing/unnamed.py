"""Making up for a briefing that could not name every entry."""

from __future__ import annotations

from memtoad.recall.advertised import command_for
from memtoad.recall.index import Index
from memtoad.recall.unprompted import Reading
from memtoad.session_facts import SessionFacts

_NAMES = 10  # twice as many find the entry only a little more often
_CANDIDATES = 3 * _NAMES  # some will turn out to be history, or known already


def unnamed_for_prompt(index: Index, shown: SessionFacts, prompt: Reading) -> str:
    """Return a line that names likely entries which this context has not heard of, or ""."""
    known = shown.names()
    if known is None:
        return ""
    likely = index.active_names(prompt.ranked[:_CANDIDATES])
    new = [name for name in likely if name.slug not in known and name.slug not in shown][:_NAMES]
    if not new:
        return ""
    shown.keep_names(known | {name.slug for name in new})
    return (
        "Project memory that the briefing had no room to name. Open any that might bear on this "
        f"request with `{command_for(index.project)} show NAME NAME ...`: "
        + ", ".join(name.label for name in new)
    )
