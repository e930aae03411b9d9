"""The line that dates Current State, since Last Updated moves with every note.

    **State Updated**: 2026-03-02 <!-- memtoad:state 4f2a9c1b -->

It stands above the first section. The comment is a checksum of the state that the date is about.
"""

from __future__ import annotations

import re
import zlib

from memtoad.text.dates import Date, read_date

STAMP = re.compile(r"(?:^|(?<=\ufeff))[*_]*state updated[*_]*:[^\r\n]*", re.I | re.M)
_CHECKSUM = r"<!-- memtoad:state (\w+) -->"


def stamp_for(state: str, day: Date) -> str:
    """Write the line."""
    return f"**State Updated**: {day.iso() or 'unknown'} <!-- memtoad:state {_checksum(state)} -->"


def stamped_day(stamp: str, state: str, updated: Date) -> Date:
    """Return the date of `state`, in a file whose Last Updated is `updated`."""
    day = read_date(stamp)
    recorded = re.search(_CHECKSUM, stamp)
    if recorded and recorded[1] != _checksum(state):
        # Every save renews the checksum, so this edit by hand came after the last one.
        return max(day, updated)
    return day


def _checksum(state: str) -> str:
    """Only the words count, so that a formatter does not make the state look new."""
    words = re.findall(r"[^\W_]+", state)
    return f"{zlib.crc32(' '.join(words).encode()):08x}"
