"""Starters: diary files as they are installed, before anything is recorded in them."""

from __future__ import annotations

import re

from memtoad.text import markdown
from memtoad.text.lines import BOM, newline_of

_SENTINEL = "<!-- memtoad:uninitialized -->"
_SENTINEL_LINE = rf"(?m)(?:^|(?<={BOM})){_SENTINEL}[ \t]*(?:\r?\n|\Z)(?:\r?\n)?"
_OUR_PLACEHOLDER = r"_(?:No|Nothing) [\w ]+ yet\.(?: Run /bootstrap[\w ]*\.)?_"
_ORIGINAL_PLACEHOLDER = r"\[(?:One paragraph|Entries added|Deferred work)[^\[\]]+\]"
_PLACEHOLDER = rf"(?m)^(?:{_OUR_PLACEHOLDER}|{_ORIGINAL_PLACEHOLDER})[ \t]*(?:\r?\n(?:\r?\n)?|\Z)"


def is_starter(text: str) -> bool:
    """Say whether a diary file still carries the sentinel."""
    return _find_sentinel(text) is not None


def without_starter(text: str) -> str:
    """Remove a starter's sentinel and placeholders. Other files come back as they are."""
    sentinel = _find_sentinel(text)
    if not sentinel:
        return text
    text = text[: sentinel.start()] + text[sentinel.end() :]
    placeholders = list(re.finditer(_PLACEHOLDER, markdown.mask(text)))
    for found in reversed(placeholders):  # from the end, so that the offsets stay true
        text = text[: found.start()] + text[found.end() :]
    if not text.strip():
        return text
    return text.rstrip("\r\n") + newline_of(text)


def _find_sentinel(text: str) -> re.Match[str] | None:
    if _SENTINEL not in text:  # this spares masking a large file
        return None
    return re.search(_SENTINEL_LINE, markdown.mask(text))
