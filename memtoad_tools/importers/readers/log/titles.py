"""What a heading says besides its words: an id, a date, or that the entry has ended."""

import re
from dataclasses import dataclass

from memtoad.text.dates import find_date
from memtoad_tools.importers.records import clear_date

ID = r"[A-Z]{1,8}[- ]?\d{1,5}[a-z]?"
ENDED = (
    r"(?i:super[sc]eded|deprecated|obsolete|retired|reverted|reversed|withdrawn"
    r"|rejected|replaced(?= by)|veraltet|überholt|obsolète|obsolet[oa]|已废弃|廃止)"
    r"(?!\w| in part| partial| partly)"
)
_GAP = " \t-–—:：|·,*"
# `S3 uploads` has no id, so one without a hyphen needs punctuation after it.
_LEADING_ID = re.compile(
    r"[\[*]*(?:(?P<id>[A-Z]{1,8}-\d{1,5}[a-z]?(?=[\s:.\]*]|$)"
    rf"|{ID}(?=[:.\]]\W|\**\s[-–—·]|\**$))"
    r"|(?:(?i:lesson|decision|rule|gotcha) )?"
    r"#?\d{1,4}(?:(?:\.\d+)*[.):、](?!\d)|(?:\.\d+)+ | [-–—]|$))"
    r"[\].:]*"
)
# As a label, and not as a word of the title, such as in "Deprecated APIs".
_ENDED_LABEL = re.compile(
    rf"(?:^|[(\[]|[-–—:;,] )\**(?P<label>{ENDED}(?: by [^)\]]{{1,80}}| [\w ,-]{{0,14}}\d|))"
    r"\**(?:[)\]:;,]| [-–—]|$)"
)
_TOPIC_WORDS = 4  # a longer heading makes a claim
_UNSPACED_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W_]\S*")


@dataclass(frozen=True)
class Title:
    """`text` is the heading without its date, and `words` is that without its number too."""

    text: str
    words: str
    id: str
    date: str
    ended: str

    @property
    def names_topic(self) -> bool:
        """Whether this could be the name of a group of entries."""
        if self.id or (self.date and self.words):
            return False
        return len(_UNSPACED_WORD.findall(self.words.partition("(")[0])) <= _TOPIC_WORDS


def read_title(heading: str) -> Title:
    """Take a heading, or the first line of a bullet, apart."""
    text, date = _without_date(heading)
    words = text.strip(_GAP + "~")
    entry_id = ""
    if found := _LEADING_ID.match(words):
        entry_id = found["id"] or ""
        words = _without_date(words[found.end() :])[0].strip(_GAP + "~")
        date = date or _without_date(text[found.end() :])[1]
    return Title(text, words, entry_id, date, _ending(heading))


def _without_date(text: str) -> tuple[str, str]:
    """Take off a date at the start, or set apart at the end. One in a sentence is part of it."""
    found = find_date(text)
    if not found or not clear_date(found[0]):
        return text, ""
    before = text[: found.start()]
    after = text[found.end() :]
    if not before.strip(_GAP + "(["):
        if before.count("**") and not after.lstrip(")]:").startswith("**"):
            return "**" + after.lstrip(_GAP + ")]"), found[0]  # the emphasis goes on
        if before.endswith(("(", "[")) and not after.startswith((")", "]")):
            return before + after.lstrip(_GAP), found[0]
        return re.sub(r"^[)\]:]*\**[\s:：|·,–—-]*", "", after), found[0]
    is_set_apart = before.rstrip().endswith(("(", "[", "-", "–", "—", ",", "|"))
    if is_set_apart and not after.strip(")]. "):
        return before.rstrip(" ([-–—,|"), found[0]
    if before.endswith("("):
        return text, found[0]
    return text, ""


def _ending(heading: str) -> str:
    if found := _ENDED_LABEL.search(heading):
        return found["label"]
    # A few struck words within a title are a correction.
    if re.match(rf"\W*?(?:(?:{ID}|[\d.-]+)\W+?)?~~", heading):
        return "struck through"
    return ""
