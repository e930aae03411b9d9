"""Judging a slug, and making one that is a short claim. A model chooses entries by slug alone."""

from __future__ import annotations

import re
import unicodedata

from memtoad.diary.model import Entry
from memtoad.text.dates import MONTHS, find_date
from memtoad.text.lines import one_line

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

# A slug is long enough to make a claim, and short enough to cite in a sentence.
_MOST_WORDS = 8
_LONGEST = 70
_SOURCE = 500  # characters that are sure to hold that many words
_WHOLE_CLAIM = 3  # words; fewer before a comma are only an opening, as in "On Windows, ..."
_ACCENTS = "[\u0300-\u036f]"  # NFKD sets them apart from their letters

_LEAD_IN = (
    r"(?i)^\W*(?:"
    r"(?:we |i |the team )?(?:have |has )?(?:decided|agreed|chose|learned|found) (?:to|that|on)"
    r"|(?:it )?turn(?:s|ed) out(?: that)?|it is (?:important|best|better) to"
    r"|(?:remember|note|make sure|be sure|ensure|keep in mind) (?:to|that)"
    r"|from now on,?|going forward,?|(?:no|actually),"
    r"|(?:decision|lesson|rule|note|gotcha|important|warning|proposed|draft)[*_]*:[*_]*"
    r")\s+"
)
_NO_WORDS = (
    r"(?i)\]\([^()\s]*\)|\b(?:[a-z]+://|www\.)\S*[^\s.,;:)]"  # a link's target, or a URL
    r"|\b(?:(?:19|20)\d\d-?[01]\d-?[0-3]\d[T_-])?\d\d?:\d\d(?::\d\d)?(?: ?(?:[ap]m|utc|z))?\b"
    r"|\b(?:19|20)\d\d-?[01]\d-?[0-3]\d(?:[T_-]?\d{4,6}Z?)?\b"  # 20260302, 2026-03-02-1430
    r"|\b(?=[a-f]*\d)(?=\d*[a-f]\d*[a-f])(?!ed25519)[\da-f]{7,}\b"  # a hash
)
_SENTENCE_END = (
    r"(?i)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?;][*_]*(?=\s|$)|\n\s*\n"
    r"|\s(?=(?:because|since|so|which|otherwise)\s)"
)
_CLAUSE_END = r"[:,][*_]*\s|\s[(—–]|\s-\s|\s(?=but\s)"
_CONDITION = r"(?i)^(?:if|when|whenever|while)\b[^,.]*, "
_FILLER = frozenset(
    """
    a actually all also always am an any are as at be because been being by can could did do does
    each for had has have here i in into is it its just may might must of on our please really shall
    should simply since so some that the their them then there these they this those to us very was
    we were which will would you your
    """.split()
)
_NEGATIONS = frozenset(
    "arent avoid cannot cant doesnt dont isnt mustnt never no not shouldnt wont".split()
)
# The sense turns at these, so a slug that leaves one out says something else.
_TURNS = _NEGATIONS.union(
    "after before except instead only over rather unless until versus vs without".split()
)
# These tell something between two words, and nothing at the end of a part that was cut short.
_JOINING = frozenset("and but from if non of or than to when with".split())
_DIRECTED = frozenset("convert from migrate move prefer rename switch upgrade".split())  # ... to

# In hybrid mode, a slug decides which of its file's first places a new entry gets.
SPREAD_PLACES = 20
SPREAD_AT_ONCE = 5  # a larger batch, such as an import, goes on top
NEWEST_PLACES = SPREAD_PLACES + SPREAD_AT_ONCE  # so the newest entry is always within these
_HINT_LENGTH = 60  # about as much as a long slug says


def says_little(slug: str) -> bool:
    """Tell `D-014`, `2026-03-02` and `misc` from `money-in-cents`."""
    words = _WORD.findall(slug.lower())
    telling = [word for word in words if word not in _LABEL_WORDS and not _ID.fullmatch(word)]
    if any(len(word) >= _UNSPACED_CLAIM and min(word) >= "\u0e00" for word in telling):
        return False
    return len(telling) < _LEAST_WORDS


def derive_slug(text: str) -> str:
    """Make a slug from a title, or from the first claim in a text."""
    prose = re.sub(_NO_WORDS, " ", re.sub("≠| != ", " not ", text[:_SOURCE]))
    while date := find_date(prose):
        prose = f"{prose[: date.start()]} {prose[date.end() :]}"
    start = re.sub(_LEAD_IN, "", prose.lstrip(" \n:,-–—").strip())
    claim = _first_claim(re.sub(_CONDITION, "", start))
    if len(claim) < _WHOLE_CLAIM:  # what was left out may be all that the text says
        claim = _first_claim(start) or plain_words(prose)
    return _shortened(claim)[:_LONGEST].strip("-") or "entry"


def plain_words(text: str) -> list[str]:
    """Return the opening words, in lower case and without accents or apostrophes."""
    start = re.sub("['’]", "", text[:_SOURCE])
    decomposed = unicodedata.normalize("NFKD", start).casefold()
    unaccented = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", decomposed))
    return re.findall(r"[^\W_]+", unaccented)


def _first_claim(text: str) -> list[str]:
    words: list[str] = []
    for sentence in re.split(_SENTENCE_END, text):
        for clause in re.split(_CLAUSE_END, sentence):
            longer = _telling(words, plain_words(clause))
            # "Before a release, ..." and "Mocks, stubs and fakes are not ..." have yet to say it.
            is_open = len(words) < _WHOLE_CLAIM or words[0] in ("before", "after")
            turns = _TURNS.isdisjoint(words) and not _TURNS.isdisjoint(longer)
            if not (is_open or turns or len(longer) <= _MOST_WORDS):
                return words
            words = longer
        is_order = len(words) > 1 and words[0] in ("use", "avoid", "prefer", "no")
        if is_order or len(words) >= _WHOLE_CLAIM:  # an order needs no subject
            break
    return words


def _telling(opening: list[str], more: list[str]) -> list[str]:
    """Return `opening`, followed by those of `more` that carry sense."""
    words = list(opening)
    for previous, word in zip(["", *more], more):
        is_doubled = word in _NEGATIONS and words and words[-1] in _NEGATIONS
        if is_doubled and (word != "avoid" or not previous):  # "never avoid" is meant
            continue  # a rule repeats its heading, as in "Never: do not ..."
        if word == "not" and not words and previous in ("do", "must", "should"):
            words.append(previous)
        is_direction = word == "to" and "to" not in words and not _DIRECTED.isdisjoint(words)
        if word not in _FILLER or is_direction or (previous, word) == ("instead", "of"):
            words.append(word)
    return words


def _shortened(claim: list[str]) -> str:
    """Cut the longest parts of a claim, so that each turn stays, and the word that it is about."""
    parts: list[list[str]] = [[]]
    for word in claim:
        if word in _TURNS:
            parts.append([])
        parts[-1].append(word)
    while len(claim) > _MOST_WORDS or len("-".join(claim)) > _LONGEST:
        spare = [part for part in parts if len(set(part) - _TURNS - _JOINING) > 1]
        if not spare:
            break
        longest = max(reversed(spare), key=lambda part: len(set(part) - _TURNS - _JOINING))
        longest.pop()
        while longest[-1] in _JOINING:
            longest.pop()
        claim = [word for part in parts for word in part]
    while len(claim) > 1 and claim[-1] in _JOINING:
        claim = claim[:-1]
    return "-".join(claim)


def label(entry: Entry) -> str:
    """Return the slug. One that says little gets the title, or the start of the statement."""
    hint = entry.statement if entry.heading_name == entry.slug else entry.title
    if not hint or not says_little(entry.slug):
        return entry.slug
    return f"{entry.slug} ({one_line(hint, _HINT_LENGTH)})"
