"""Reading an entry for the paths that it cites, and for whether it relies on a name."""

from __future__ import annotations

import re
from functools import lru_cache

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_files, fixed_starts
from memtoad.text import markdown
from memtoad.text.absence import without_absences, without_alternatives, without_rejections

# Only history can tell `docs/My notes.md` from `cat docs/notes.md`.
_SPACED_PATH = r"`(\w[\w./-]*(?: [\w./()-]+){1,5}(?:\.\w+|/))(?::[\w:-]+)?`"


def cited_paths(entry: Entry) -> list[str]:
    """Return everything in an entry that could be a file or a folder."""
    paths = cited_files(entry.body) + re.findall(_SPACED_PATH, markdown.mask(entry.body))
    return list(dict.fromkeys(paths + fixed_starts(entry.applies_to)))


def is_relied_on(entry: Entry, name: str) -> bool:
    """An entry that says a name is gone, or must not be used, is at its best without it."""
    if name in f"{entry.forbid}\n{entry.forbid_command}".replace("\\", ""):
        return False
    undenied, chosen = _readings(entry.body)
    # One denial is enough, but an alternative may well name what the chosen way uses too.
    return undenied.count(name) == entry.body.count(name) and name in chosen


@lru_cache(maxsize=1)  # an entry's names are asked about in a row
def _readings(body: str) -> tuple[str, str]:
    return without_rejections(without_absences(body)), without_alternatives(body)
