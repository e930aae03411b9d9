"""An entry in the fewest characters by which a model can tell whether to open it."""

from __future__ import annotations

from memtoad.diary.model import Entry
from memtoad.diary.slugs import says_little
from memtoad.text.lines import one_line

_HINT_LENGTH = 60  # about as much as a long slug says


def label(entry: Entry) -> str:
    """Return the slug. One that says little gets the title, or the start of the statement."""
    hint = entry.statement if entry.heading_name == entry.slug else entry.title
    if not hint or not says_little(entry.slug):
        return entry.slug
    return f"{entry.slug} ({one_line(hint, _HINT_LENGTH)})"
