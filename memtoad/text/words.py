"""Turning any text into search terms, the same way for entries and for queries."""

from __future__ import annotations

import re
import unicodedata

STOPWORDS = frozenset(
    """
    a about after again all also am an and any are aren as at be because been before being both but
    by can cannot could d did didn do does doesn doing don dont each either else even ever for from
    get gets go going got had has have having he her here him his how i if in instead into is isn it
    its just let lets like ll m make may me might more most much must my need needs never no nor not
    now of off ok on once one only onto or other our out over own please re s same she should
    shouldn since so some still such t than that the their them then there these they thing things
    this those through to too up us use used uses using ve very want was wasn we were what when
    where whether which while who whom whose why will with won would yes yet you your
    """.split()
)
_NO_WORD = re.compile(r"[^\w ]+")
_SYMBOLS = {"++": "plusplus", "#": "sharp"}  # C++, C# and F#
# Thai, kana, Chinese characters and Hangul. This takes milliseconds to compile.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
_FIRST_UNSPACED = "\u0e00"
_PUNCTUATION = "[\u2000-\u303f]"  # arrows and dashes, which lie among those scripts
_INNER_CAPITAL = re.compile(r"[A-Z](?<=\w[A-Z])")
_CAMEL_CASE = r"\b[A-Za-z][a-z0-9]*(?:[A-Z]+[a-z0-9]+)+\b"
_SHORTEST_ROOT = 4
_LONGEST_ENDING = len("ing")


def searchable(text: str) -> str:
    """Rewrite text so that splitting on punctuation finds `c++`, camelCase parts and Chinese.

    Every entry passes through here, so a cheap test comes before each pattern.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("ß", "ss")
        if max(re.sub(_PUNCTUATION, " ", text)) >= _FIRST_UNSPACED:
            text = re.sub(_UNSPACED, _with_pairs, text)
    if "dded" in text or "dding" in text:  # the stemmer would turn these into `ad`
        text = re.sub(r"\b[Aa]dd(?:ed|ing)\b", "add", text)
    if "++" in text or "#" in text:
        text = re.sub(r"(?<=\b[A-Za-z])(?:\+\+|#(?!\w))", lambda found: _SYMBOLS[found[0]], text)
    if _INNER_CAPITAL.search(text):
        text = re.sub(_CAMEL_CASE, _with_parts, text)
    return text


def _with_parts(name: re.Match[str]) -> str:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", name[0])
    return " ".join([name[0], *parts])


def _with_pairs(found: re.Match[str]) -> str:
    """These scripts have no spaces, so each character and each neighbouring pair is a term."""
    run = found[0]
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    return f" {' '.join([*pairs, *run])} "


def words(text: str) -> list[str]:
    """Return every word, in order and in lower case."""
    return _NO_WORD.sub(" ", searchable(text).lower()).replace("_", " ").split()


def terms(text: str) -> list[str]:
    """Return the distinct words that carry meaning."""
    return list(dict.fromkeys(word for word in words(text) if word not in STOPWORDS))


def root(word: str) -> str:
    """Return enough of a word's start to find its other forms in lower-case text."""
    return word[: max(_SHORTEST_ROOT, len(word) - _LONGEST_ENDING)]
