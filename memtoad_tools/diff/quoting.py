"""Putting a user's text into a line of markdown, so that it stays text on GitHub."""

import re

from memtoad.text.lines import one_line
from memtoad.text.markdown import code_span

_LENGTH = 300  # most statements are shorter
_SPAN = r"`[^`]+`"
_WORD = rf"(?:{_SPAN}|\S)+"
_TOO_MANY_BACKTICKS = "`{80,}"  # GitHub's parser closes no span with more than 80
_MARKUP = r"[\\*_\[\]<>&|~]"
# GitHub finds mentions, issue numbers, addresses, emoji and formulas after it has read the
# backslashes. Only code is safe from that.
_LIVE = r"(?i)[@$`]|(?:#|gh-)\d|://|www\.|:[\w+-]+:"


def words_of(text: str) -> list[str]:
    """Split a text at its spaces, but not inside backticks."""
    return re.findall(_WORD, one_line(text))


def prose(text: str) -> str:
    """Return a sentence or two on one line. What is in backticks stays code."""
    quoted: list[str] = []
    length = 0
    for word in words_of(text):
        if length > _LENGTH:
            quoted.append("…")
            break
        quoted.append(_quoted(one_line(word, _LENGTH)))
        length += len(word) + 1
    return " ".join(quoted)


def _quoted(word: str) -> str:
    # Two spans that touch would be read as one, and a stray backtick would start another.
    if "``" in word or re.search(_LIVE, re.sub(_SPAN, "", word)):
        return code(word)
    return re.sub(f"({_SPAN})|{_MARKUP}", lambda found: found[1] or f"\\{found[0]}", word)


def code(text: str) -> str:
    """Return a slug, a path or a pattern as code. Its spaces count, so they stay."""
    if len(text) > _LENGTH:
        text = f"{text[:_LENGTH]}…"
    text = re.sub(_TOO_MANY_BACKTICKS, "`…", text)
    return code_span(" ".join(text.splitlines()))
