"""Cutting an entry into the texts that are embedded."""

import re

from memtoad.text import markdown

_WINDOW = 30  # words: a sentence or two
_LONGEST = 120  # words in a list or a code block, which has no full stops


def plain(text: str) -> str:
    """Drop field labels and emphasis, which would make every entry resemble every other."""
    return " ".join(re.sub(r"\*\*[A-Za-z ]{3,10}(?:\*\*:|:\*\*)|[*`]", "", text).split())


def passages(slug: str, text: str) -> list[str]:
    """Return the entry as a whole, and then each of its short stretches."""
    body = markdown.split_heading(text)[1]
    whole = f"{slug.replace('-', ' ')}. {plain(body)}"
    return [whole, *(windows(body) or [whole])]


def windows(body: str) -> list[str]:
    """Group sentences, starting afresh after any paragraph that can stand alone."""
    groups: list[list[str]] = [[]]
    for paragraph in re.split(r"\n[ \t\r]*\n", body):
        for sentence in re.split(r"(?<=[.!?]) ", plain(paragraph)):
            words = sentence.split()
            for start in range(0, len(words), _LONGEST):
                if len(groups[-1]) + len(words) > _WINDOW:
                    groups.append([])
                groups[-1] += words[start : start + _LONGEST]
        if len(groups[-1]) > _WINDOW / 3:
            groups.append([])
    return [" ".join(group) for group in groups if group]
