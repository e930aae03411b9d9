"""A save adds entries at the top of a file, so the rest is recognised by one hash, and not read."""

from __future__ import annotations

from memtoad.recall.index.records import Ending
from memtoad.recall.index.rows import text_hash
from memtoad.text import markdown

NO_ENDING = Ending(0, "")
_OPENERS = ("```", "~~~", "<!--")


def ending_from(text: str, start: int) -> Ending:
    """Return what will recognise the text from the start of a section on."""
    if not _stands_alone(text[:start]):
        return NO_ENDING
    return Ending(len(text) - start, text_hash(text[start:]).hex())


def top_of(text: str, ending: Ending) -> str:
    """Return the text above an ending, or all of it if it does not have that ending."""
    start = len(text) - ending.length
    if ending.length and start > 0 and ending_from(text, start) == ending:
        return text[:start]
    return text


def _stands_alone(top: str) -> bool:
    """An open line, fence or comment would change how the text below it is read."""
    masked = markdown.mask(top)
    return top.endswith("\n") and not any(opener in masked for opener in _OPENERS)
