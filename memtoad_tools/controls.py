"""Cleaning text that came from a terminal or a transcript."""

import re

from memtoad.text.lines import with_newline
from memtoad.text.printing import CONTROL

_ESCAPE_SEQUENCE = r"\x1b\[[0-9;?]*[A-Za-z]"
_HALF_A_CHARACTER = r"[\ud800-\udfff]"


def without_controls(text: str) -> str:
    """Drop colour codes and control characters from text that is to be kept or pasted."""
    return re.sub(f"{_ESCAPE_SEQUENCE}|{CONTROL}|{_HALF_A_CHARACTER}", "", with_newline(text))
