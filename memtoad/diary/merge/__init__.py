"""Three-way merge of a diary file: entry by entry, note by note, item by item."""

from __future__ import annotations

from memtoad.diary.merge.merger import Merger, merged_stamp
from memtoad.diary.merge.units import Sides
from memtoad.diary.read.session import with_stamp, without_stamp
from memtoad.diary.read.starter import is_starter, without_starter
from memtoad.text.lines import BOM, newline_of, with_newline

MARKER_SIZE = 7  # git's default


def merge_texts(
    base: str, ours: str, theirs: str, *, marker_size: int = MARKER_SIZE, strict: bool = False
) -> tuple[str, int]:
    """Return the merged text and its number of conflicts.

    With `strict`, any two changes to one entry, note or item conflict, even equal ones.
    """
    if theirs in (base, ours):
        return ours, 0
    if ours == base:
        return theirs, 0
    # Like any other text, a BOM follows the side that changed it.
    has_bom = (theirs if ours.startswith(BOM) == base.startswith(BOM) else ours).startswith(BOM)
    base, ours, theirs = (side.removeprefix(BOM) for side in (base, ours, theirs))
    newline = newline_of(ours)
    texts = Sides(_converted(base, newline), ours, _converted(theirs, newline))
    if not (is_starter(texts.ours) and is_starter(texts.theirs)):
        texts = Sides(*map(without_starter, texts))  # or placeholders would stand beside content
    merger = Merger(newline, marker_size, strict=strict)
    stamp = merged_stamp(texts)
    if stamp is not None:  # otherwise it merges with the rest of the preamble
        texts = Sides(*map(without_stamp, texts))
    text = merger.file(texts)
    if stamp:
        text = with_stamp(text, stamp)
    return BOM + text if has_bom else text, merger.conflicts


def _converted(text: str, newline: str) -> str:
    """Convert a file in another style. One in ours keeps its stray endings, which are no change."""
    if newline_of(text) == newline:
        return text
    return with_newline(text, newline)
