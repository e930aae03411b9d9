"""The files and identifiers that an entry cites, and those among them that it relies on."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_files, cited_identifiers, fixed_starts
from memtoad.diary.stale.gone import CitedKind
from memtoad.text.absence import without_absences


class Citation(NamedTuple):
    """A name in an entry."""

    name: str
    kind: CitedKind


def citations(entry: Entry) -> list[Citation]:
    """Return everything in an entry that could be a name from the project."""
    paths = dict.fromkeys(cited_files(entry.body) + fixed_starts(entry.applies_to))
    found = [Citation(path, "file") for path in paths]
    return found + [Citation(name, "identifier") for name in cited_identifiers(entry.body)]


def is_relied_on(entry: Entry, name: str) -> bool:
    """An entry that says a name is gone, or must not be used, is at its best without it."""
    if name in f"{entry.forbid}\n{entry.forbid_command}".replace("\\", ""):
        return False
    mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return len(mention.findall(without_absences(entry.body))) == len(mention.findall(entry.body))
