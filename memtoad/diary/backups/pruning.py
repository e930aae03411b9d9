"""Which versions are worth their room.

A loss may be noticed a week and a hundred saves later, so the newest versions are not enough.
"""

from __future__ import annotations

from itertools import zip_longest

from memtoad.diary.backups.versions import Version
from memtoad.files import MEGABYTE

MOST_VERSIONS = 90
MOST_BYTES = 100 * MEGABYTE  # the latest and the largest always fit, at 50 MB for a file


def surplus(versions: list[Version]) -> list[Version]:
    """Return the versions to delete, out of those of one file and kind, oldest first."""
    kept: set[Version] = set()
    room = MOST_BYTES
    for version in _by_worth(versions):
        if len(kept) < MOST_VERSIONS and version.size <= room:
            kept.add(version)
            room -= version.size
    return [version for version in versions if version not in kept]


def _by_worth(versions: list[Version]) -> list[Version]:
    """Three claims take turns, so that each has its share however few versions fit."""
    if not versions:
        return []
    newest_first = versions[::-1]
    largest = max(newest_first, key=lambda version: version.size)
    ranked = [newest_first[0], largest]
    for turn in zip_longest(_around_losses(versions), _last_of_each_day(versions), newest_first):
        ranked += [version for version in turn if version]
    return list(dict.fromkeys(ranked))


def _around_losses(versions: list[Version]) -> list[Version]:
    """Return the versions between which the file shrank, the greatest loss first.

    The shrunken one stays as well, or the next pruning could not see the loss.
    """
    losses = []
    for before, after in zip(versions, versions[1:]):
        if after.size < before.size:
            losses.append((before.size - after.size, before, after))
    ranked = []
    for _, before, after in sorted(losses, reverse=True):
        ranked += [before, after]
    return ranked


def _last_of_each_day(versions: list[Version]) -> list[Version]:
    by_day = {version.day: version for version in versions}
    return list(by_day.values())[::-1]
