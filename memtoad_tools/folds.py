"""Telling the entries that were folded into another from its former names."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.text.dates import Date, read_date

# How the engine's `diary/write/history.py` opens such a paragraph. A formatter may have wrapped it.
_FOLD_OPENING = r"Before\s+that\s+\((?P<slug>[^\s,()]+),?(?P<date>[^()]*)\)"


def folded_into(entry: Entry) -> dict[str, Date]:
    """Return the folded entries' slugs and dates. A slug that was merely renamed is not here."""
    return {
        found["slug"]: read_date(found["date"]) for found in re.finditer(_FOLD_OPENING, entry.body)
    }
