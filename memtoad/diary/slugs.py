"""Judging a slug, and making one that is a short claim. A model chooses entries by slug alone."""

from __future__ import annotations

import re
import unicodedata

from memtoad.diary.model import Entry
from memtoad.text.dates import MONTHS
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
_MOST_WORDS = 6
_LONGEST = 60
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
_CLAUSE_END = (
    r"(?i)[.!?;:,](?=\s|$)|\s[(—–]|\s-\s|\n\s*\n"
    r"|\s(?=(?:because|since|so|but|which|unless|otherwise|instead of|rather than)\s)"
)
_CONDITION = r"(?i)^(?:if|when|whenever|before|after|while)\b[^,.]*, "
_FILLER = frozenset(
    """
    a actually all also always am an any are as at be because been being by can could did do does
    each for had has have here i in into is it its just may might must of on our please really shall
    should simply since so some that the their them then there these they this those to us very was
    we were which will would you your
    """.split()
)
# These tell something between two words, and nothing at a slug's end.
_JOINING = frozenset(
    """
    after and before but from if instead never no not only or over rather than unless until when
    with without
    """.split()
)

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
    """Make a slug from the first claim in `text`."""
    start = re.sub(_LEAD_IN, "", text[:_SOURCE].strip())
    claim = _first_claim(re.sub(_CONDITION, "", start))
    if says_little("-".join(claim)):  # what was left out may be all that the text says
        claim = _first_claim(start) or plain_words(text)
    claim = claim[:_MOST_WORDS]
    while len(claim) > 1 and (claim[-1] in _JOINING or len("-".join(claim)) > _LONGEST):
        claim.pop()
    return "-".join(claim)[:_LONGEST] or "entry"


def plain_words(text: str) -> list[str]:
    """Return the opening words, in lower case and without accents or apostrophes."""
    start = re.sub("['’]", "", text[:_SOURCE])
    decomposed = unicodedata.normalize("NFKD", start).casefold()
    unaccented = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", decomposed))
    return re.findall(r"[^\W_]+", unaccented)


def _first_claim(text: str) -> list[str]:
    words: list[str] = []
    for clause in re.split(_CLAUSE_END, text):
        words += [word for word in plain_words(clause) if word not in _FILLER]
        if len(words) >= _WHOLE_CLAIM:
            break
        if len(words) > 1 and words[0] in ("use", "avoid", "prefer", "no"):
            break  # an order needs no subject
    return words


def label(entry: Entry) -> str:
    """Return the slug. One that says little gets the title, or the start of the statement."""
    hint = entry.statement if entry.heading_name == entry.slug else entry.title
    if not hint or not says_little(entry.slug):
        return entry.slug
    return f"{entry.slug} ({one_line(hint, _HINT_LENGTH)})"
