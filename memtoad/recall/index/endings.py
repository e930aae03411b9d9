"""A save adds entries at the top of a file, so the rest is recognised by one hash, and not read."""

from __future__ import annotations

import hashlib

from memtoad.recall.index.records import Ending
from memtoad.text import markdown

NO_ENDING = Ending(0, 0, "")
_OPENERS = ("```", "~~~", "<!--")


def ending_of(text: str, length: int) -> Ending:
    """Return what will recognise a file's last sections."""
    if not _is_closed(text[: len(text) - length]):
        return NO_ENDING
    rest = text[len(text) - length :]
    return Ending(length, rest.count("\n"), _hash(rest))


def has_ending(text: str, ending: Ending) -> bool:
    """Say whether a file still ends that way, whatever is above."""
    if not 0 < ending.length < len(text):
        return False
    return _hash(text[-ending.length :]) == ending.hash and _is_closed(text[: -ending.length])


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()  # most processors have it built in


def _is_closed(top: str) -> bool:
    """An open line, fence or comment would change how the text below it is read."""
    masked = markdown.mask(top)
    return top.endswith("\n") and not any(opener in masked for opener in _OPENERS)
