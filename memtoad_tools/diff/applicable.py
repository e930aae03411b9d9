"""The active entries that are about any of some files."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_files
from memtoad.recall.paths import Claim, anchors_of, claims


class Applicable(NamedTuple):
    """An entry, and the files that it is about."""

    entry: Entry
    files: list[str]
    only_cites: bool  # its prose names them, and no `Applies to` pattern takes one in


def applicable_entries(entries: list[Entry], files: list[str]) -> list[Applicable]:
    """Match as recall does. The entries that merely cite a file come last."""
    by_anchor = defaultdict(list)
    for path in files:
        for anchor in anchors_of(path):
            by_anchor[anchor].append(path)

    @cache  # many entries make the same claim
    def files_of(claim: Claim) -> list[str]:
        # The rarest of its names narrows the search most: every folder may have an `index.ts`.
        anchors = [claim._replace(pattern=name).anchor() for name in claim.pattern.split("/")]
        candidates = min((by_anchor[anchor] for anchor in anchors), key=len)
        return [path for path in candidates if claim.holds_for(path)]

    found = []
    for entry in entries:
        if not entry.is_active:
            continue
        made = claims(entry.applies_to, cited_files(entry.body))
        held = [claim for claim in made if files_of(claim)]
        paths: set[str] = set()
        for claim in held:
            paths.update(files_of(claim))
        if paths:
            only_cites = not any(claim.applies for claim in held)
            found.append(Applicable(entry, sorted(paths), only_cites))
    return sorted(found, key=lambda applicable: applicable.only_cites)
