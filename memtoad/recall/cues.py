"""Finding the `On error` texts that a command's output holds, without trying each in turn.

Both are put on one line first, because diaries and programs wrap their lines.
"""

from __future__ import annotations

import re

_NO_ANCHOR = ""


def anchor(cue: str) -> str:
    """Return the word that a text is looked up by."""
    # In an output, the first and the last word may be parts of longer ones.
    inner_words: list[str] = re.findall(r"(?<=\W)\w+(?=\W)", cue)
    return max(inner_words, key=len, default=_NO_ANCHOR)


def anchors_in(output: str) -> set[str]:
    """Return the anchors of the texts that an output may hold."""
    return {*re.findall(r"\w+", output), _NO_ANCHOR}
