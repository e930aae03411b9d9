"""What the path filter needs to know of the project's files.

The page may be published without the code, so it spells out no path that the diary does not.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import TypedDict

from memtoad.diary.read.links import fixed_starts
from memtoad.recall.paths import Claim, anchors_of
from memtoad.text import globs
from memtoad.text.path_forms import composed
from memtoad_tools.report.cards import Card


class NameGroup(TypedDict):
    """File names, as checksums, and the entries that are about a file of each name."""

    names: list[int]
    entries: list[int]  # places in the list of cards


def suggested_paths(cards: list[Card], files: list[str]) -> list[str]:
    """Return the files and folders that the diary names and the project has."""
    real = set(map(composed, files))
    real |= {f"{folder}/" for file in real for folder in PurePosixPath(file).parents[:-1]}
    named = set(fixed_starts([claim.pattern for card in cards for claim in card.claims]))
    return sorted(real & (named | {f"{path}/" for path in named}))


def name_groups(cards: list[Card], files: list[str]) -> list[NameGroup]:
    """Tell the page that `due.py` is a file of `src/billing/**`, which the diary cannot."""
    makers: dict[Claim, set[int]] = defaultdict(set)
    for number, card in enumerate(cards):
        for claim in filter(_depends_on_folder, card.claims):
            makers[claim].add(number)
    about: dict[int, set[Claim]] = defaultdict(set)
    for file, claim in _matches(files, list(makers)):
        about[_checksum(file.rpartition("/")[2])].add(claim)
    groups = defaultdict(list)
    for name, claims in sorted(about.items()):
        groups[frozenset(claims)].append(name)
    return [
        NameGroup(names=names, entries=sorted({n for claim in claims for n in makers[claim]}))
        for claims, names in groups.items()
    ]


def _depends_on_folder(claim: Claim) -> bool:
    """The page itself can hold a name against `**/*.py`. A bare `build` may be a folder."""
    return not claim.pattern.removeprefix("**/").startswith("*.")


def _matches(files: list[str], claims: list[Claim]) -> Iterator[tuple[str, Claim]]:
    by_anchor = defaultdict(list)
    for file in files:
        for anchor in anchors_of(file):
            by_anchor[anchor].append(file)
    for claim in claims:
        found: Iterable[str] = by_anchor[claim.anchor()]
        if claim.applies:
            found = globs.matching(claim.pattern, found)  # quicker than asking of each file
        if claim.exclusions or not claim.applies:
            found = filter(claim.holds_for, found)
        yield from ((file, claim) for file in found)


def _checksum(name: str) -> int:
    """resources/paths.js works out the same for what is typed."""
    return zlib.crc32(composed(name).lower().encode(errors="replace"))
