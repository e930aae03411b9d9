"""Reading an entry for the paths that it cites."""

from __future__ import annotations

import re

from memtoad.diary.model import Entry
from memtoad.diary.read import links
from memtoad.text import markdown

# Only history can tell `docs/My notes.md` from `cat docs/notes.md`.
_SPACED_PATH = r"`(\w[\w./-]*(?: [\w./()-]+){1,5}(?:\.\w+|/))(?::[\w:-]+)?`"


def cited_paths(entry: Entry) -> list[str]:
    """Return everything in an entry that could be a file or a folder."""
    paths = links.cited_files(entry.body) + re.findall(_SPACED_PATH, markdown.mask(entry.body))
    return list(dict.fromkeys(paths + links.fixed_starts(entry.applies_to)))
