"""Placing the State Updated line in a session file."""

from __future__ import annotations

import re

from memtoad.diary.read.session import UPDATED
from memtoad.diary.read.state_stamp import STAMP
from memtoad.text import markdown
from memtoad.text.lines import BOM, newline_of


def stamp_in(text: str) -> str:
    """Return a file's line, or nothing."""
    found = STAMP.search(_masked_preamble(text))
    return found[0] if found else ""


def with_stamp(text: str, stamp: str) -> str:
    """Replace the line, or add it below Last Updated."""
    preamble = _masked_preamble(text)
    if old := STAMP.search(preamble):
        return text[: old.start()] + stamp + text[old.end() :]
    gap = newline_of(text) * 2
    place = len(preamble.rstrip("\r\n"))
    if updated := UPDATED.search(preamble):
        place = updated.end()
    if text[:place] in ("", BOM):
        return text[:place] + stamp + gap + text[place:]
    return text[:place] + gap + stamp + text[place:]


def without_stamp(text: str) -> str:
    """Take out what `with_stamp` adds."""
    found = STAMP.search(_masked_preamble(text))
    if not found:
        return text
    above = re.sub(r"(?:\r?\n){1,2}\Z", "", text[: found.start()])
    below = text[found.end() :]
    if above in ("", BOM):
        return above + below.lstrip("\r\n")
    return above + below


def _masked_preamble(text: str) -> str:
    return markdown.mask(markdown.sections(text)[0])
