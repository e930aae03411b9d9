"""What a title or a label says besides its words: an id, a date, an ending, or a usual part."""

import re
from dataclasses import dataclass
from functools import lru_cache

from memtoad.text.dates import find_date
from memtoad.text.lines import one_line
from memtoad_tools.importers.records import clear_date

REASONS = frozenset(
    "why,reason,reasons,reasoning,rationale,root cause,root causes,root cause analysis,cause,"
    "justification,why it matters,why this matters,why this works,warum,grund,begründung,"
    "begruendung,ursache,pourquoi,raison,por qué,por que,porquê,motivo,razón,razão,causa,"
    "causa raíz,causa raiz,perché,motivazione,waarom,reden,dlaczego,почему,причина,обоснование,"
    "原因,根因,理由,根本原因,为什么,이유,원인".split(",")
)
DATES = frozenset("date logged created datum fecha data дата 日期 日付 날짜".split())
TAGS = frozenset("tags tag category categories keywords 标签".split())
STATUSES = frozenset("status statut estado stato статус 状态".split())
SCOPES = frozenset(["scope", "applies to", "applies-to", "paths", "globs"])
STATEMENTS = frozenset("title decision lesson learning rule gotcha mistake".split())
# A label that repeats is known by that, in any language. These are for a record that is alone.
PARTS = (REASONS | DATES | TAGS | STATUSES | SCOPES) | frozenset(
    "context,problem,symptom,symptoms,mistake,what happened,fix,solution,resolution,rule,lesson,"
    "learning,decision,decision outcome,consequences,alternatives,alternatives considered,options,"
    "options considered,considered options,rejected alternatives,prevention,example,impact,summary,"
    "details,when,how to apply,kontext,fehler,lösung,regel,entscheidung,contexto,problema,"
    "decisión,decisão,solución,solução,contexte,décision,背景,问题,决策,解决方案".split(",")
)
DECISION = re.compile(
    r"(?i)d[eé]ci[sz]|\badrs?\b|architect|rationale|entscheid|besluit|решени|决策|决定|決定|결정"
)
LESSON = re.compile(
    r"(?i)lesson|learn|gotcha|pitfall|mistake|root cause|symptom|lektion|fehler|leçon|lecci|liç"
    r"|урок|教训|踩坑|教訓|교훈"
)
ID = r"[A-Z]{1,8}[- ]?\d{1,5}[a-z]?"
ENDED = (
    r"(?i:super[sc]eded|deprecated|obsolete|retired|reverted|reversed|withdrawn"
    r"|rejected|replaced(?= by)|veraltet|überholt|obsolète|obsolet[oa]|已废弃|廃止)"
    r"(?!\w| in part| partial| partly)"
)
_FORBIDDING = re.compile(
    r"(?i)\b(?:never|avoid|not|nicht|nie|don['’]?ts?|anti-?patterns?|forbidden|prohibited"
    r"|rejected|non-goals|alternatives)\b"
)
_BOTH_WAYS = re.compile(
    r"(?i)\bdo(?:['’]?s\b| (?:and|&|/|vs))|\b(?:and|or|vs\.?|&) (?:what )?(?:not|avoid|anti)"
)

_NAME = r"[^\W\d_][^\n*:：.\0]{0,39}"
_BOLD = rf"\*\*(?P<bold>{_NAME})(?:[:：.?]\*\*|\*\* ?[:：]|\*\*(?= [-–—] |$))"
LABEL = re.compile(
    r"(?m)(?:^[ \t]*(?:[-+*] +)?|(?<=[.!?] ))"  # it starts a line, an item or a sentence
    rf"(?:{_BOLD}|[*_]?(?P<plain>{_NAME})(?:[*_]?:[*_]?(?=\s|$)|：))"
)

_GAP = " \t-–—:：|·,*"
_TIME = re.compile(r"[T ,_]*\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d|[AP]M|UTC|GMT)?\b")
_KIND_WORD = r"(?i:lesson|learning|decision|rule|gotcha)"
# `S3 uploads` has no id, so one without a hyphen needs punctuation after it.
_LEADING_ID = re.compile(
    r"[\[*]*(?:(?P<id>[A-Z]{1,8}-\d{1,5}[a-z]?(?=[\s:.\]*]|$)"
    rf"|{ID}(?=[:.\]]\W|\**\s[-–—·]|\**$))"
    r"|[A-Z]{1,8}-(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:-\w+)?"
    rf"|{_KIND_WORD}(?::| [-–—] )"
    rf"|(?:{_KIND_WORD} )?#?\d{{1,4}}(?:(?:\.\d+)*[.):、](?!\d)|(?:\.\d+)+ | [-–—]|$))"
    r"[\].:]*"
)
# As a label, and not as a word of the title, such as in "Deprecated APIs".
_ENDED_LABEL = re.compile(
    rf"(?:^|[(\[]|[-–—:;,] )\**(?P<label>{ENDED}(?: by [^)\]]{{1,80}}| [\w ,-]{{0,14}}\d|))"
    r"\**(?:[)\]:;,]| [-–—]|$)"
)
_STRUCK = re.compile(rf"\W*?(?:(?:{ID}|[\d.-]+)\W+?)?~~")  # further on, it is a correction
_LONGEST_TITLE = 300  # characters of a first line that can hold its id, date and claim


@dataclass(frozen=True)
class Title:
    """`text` is a heading without its date, and `words` is that without its number too."""

    text: str
    words: str
    id: str
    date: str
    ended: str

    @property
    def marks_record(self) -> bool:
        """Whether an id or a date shows that this is one record's title."""
        return bool(self.id or (self.date and self.words))

    @property
    def names_topic(self) -> bool:
        """Whether this could be the name of a group. A longer heading makes a claim."""
        is_order = re.match(r"(?i)(?:use|prefer|keep|choose|adopt) ", self.words)
        is_short = count_words(self.words.partition("(")[0]) <= 4
        return is_short and not is_order and not self.marks_record


@lru_cache(maxsize=4096)
def read_title(heading: str) -> Title:
    """Take a heading, or the first line of a bullet, apart."""
    text, date = _without_date(heading)
    words = text[:_LONGEST_TITLE].partition("\n")[0].strip(_GAP + "~")
    entry_id = ""
    if found := _LEADING_ID.match(words):
        entry_id = found["id"] or ""
        words, later_date = _without_date(words[found.end() :])
        date = date or later_date
        if found["year"]:
            date = date or f"{found['year']}-{found['month']}-{found['day']}"
    first_line = heading[:_LONGEST_TITLE].partition("\n")[0]
    ended = "struck through" if _STRUCK.match(first_line) else ""
    if label := _ENDED_LABEL.search(first_line):
        ended = label["label"]
    return Title(text, words.strip(_GAP + "~"), entry_id, date, ended)


def _without_date(text: str) -> tuple[str, str]:
    """Take off a date at the start, or set apart at the end. One in a sentence is part of it."""
    found = find_date(text[:_LONGEST_TITLE].partition("\n")[0])
    if not found or not clear_date(found[0]):
        return text, ""
    time = _TIME.match(text, found.end())
    before, after = text[: found.start()], text[(time or found).end() :]
    if not before.strip(_GAP + "(["):
        if before.count("**") and not after.lstrip(")]:").startswith("**"):
            return "**" + after.lstrip(_GAP + ")]"), found[0]  # the emphasis goes on
        if before.endswith(("(", "[")) and not after.startswith((")", "]")):
            return before + after.lstrip(_GAP), found[0]
        return re.sub(r"^[)\]:]*\**[\s:：|·,–—-]*", "", after), found[0]
    is_set_apart = before.rstrip().endswith(("(", "[", "-", "–", "—", ",", "|"))
    if is_set_apart and not after.strip(")]. "):
        return before.rstrip(" ([-–—,|"), found[0]
    return text, found[0] if before.endswith("(") else ""


def forbidding_word(lead: str) -> str:
    """Return the word by which a short heading forbids what follows. A longer one is a claim."""
    title = read_title(lead)
    if title.marks_record or count_words(title.words) > 5 or _BOTH_WAYS.search(lead):
        return ""
    found = _FORBIDDING.search(title.words)
    return found[0] if found else ""


def count_words(text: str) -> int:
    """Count words, also in a script without spaces."""
    return len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W_]\S*", text))


def label_name(text: str) -> str:
    """Reduce a label or a sub-heading to what compares with others."""
    return re.sub(r"^[\W\d_]*(?:the )?|[\W_]+$", "", one_line(text, _LONGEST_TITLE).casefold())


def opening_label(text: str) -> str:
    """Return the name of the label that `text` starts with, or nothing."""
    found = LABEL.match(text)
    return label_name(found["bold"] or found["plain"]) if found else ""
