"""The line that dates Current State, since Last Updated moves with every note.

    **State Updated**: 2026-03-02 <!-- memtoad:state 4f2a9c1b -->

It stands above the first section. The comment is a checksum of the state that the date is about.
"""

from __future__ import annotations

import re
import zlib

from memtoad.diary.model import State
from memtoad.text import markdown
from memtoad.text.dates import Date, read_date

STAMP = re.compile(r"(?:^|(?<=\ufeff))[*_]*state updated[*_]*:[^\r\n]*", re.I | re.M)
_ON_BRANCH = r" on (?P<ticks>`+) ?(?P<branch>.+?) ?(?P=ticks)(?!`)"
_CHECKSUM = r"<!-- memtoad:state (\w+) -->"


def stamp_for(state: State) -> str:
    """Write the line that dates Current State."""
    when = state.day.iso() or "unknown"
    if state.branch:
        when += f" on {markdown.code_span(state.branch)}"
    return f"**State Updated**: {when} <!-- memtoad:state {_checksum(state.text)} -->"


def branch_named_in(line: str) -> str:
    """Return the branch that a stamp or a state's heading names, or nothing."""
    found = re.search(_ON_BRANCH, line)
    return found["branch"] if found else ""


def stamped_day(stamp: str, state: str, updated: Date) -> Date:
    """Return the date of `state`, in a file whose Last Updated is `updated`."""
    day = read_date(re.sub(_ON_BRANCH, "", stamp))
    recorded = re.search(_CHECKSUM, stamp)
    if recorded and recorded[1] != _checksum(state):
        # Every save renews the checksum, so this edit by hand came after the last one.
        return max(day, updated)
    return day


def _checksum(state: str) -> str:
    """Only the words count, so that a formatter does not make the state look new."""
    words = re.findall(r"[^\W_]+", state)
    return f"{zlib.crc32(' '.join(words).encode()):08x}"
