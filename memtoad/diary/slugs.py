"""Whether a slug says something. A model chooses the entries to open by their slugs alone."""

from __future__ import annotations

import re

from memtoad.text.dates import MONTHS

_LEAST_WORDS = 2  # one word names a topic, and makes no claim
# These say what kind of thing an entry is, or when it was written, and nothing about it.
_LABEL_WORDS = {
    *"adr dec decision entry gotcha item learning lesson memory misc note rule untitled".split(),
    *(month.lower() for month in MONTHS),
    *(month[:3].lower() for month in MONTHS),
}
_WORD = re.compile(r"[^\W_]+")
_ID = re.compile(r"[a-z]?\d*|(?=.*\d)[\da-f]{4,}")  # `d`, `014`, `q3`, or a hash such as `4f2a`
_UNSPACED_CLAIM = 4  # characters that make a claim in a script without spaces


def says_little(slug: str) -> bool:
    """Tell `D-014`, `2026-03-02` and `misc` from `money-in-cents`."""
    words = _WORD.findall(slug.lower())
    telling = [word for word in words if word not in _LABEL_WORDS and not _ID.fullmatch(word)]
    if any(len(word) >= _UNSPACED_CLAIM and min(word) >= "\u0e00" for word in telling):
        return False
    return len(telling) < _LEAST_WORDS
