"""The words and forms by which authors mark a record, a part, a date or whether it holds."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from memtoad.text.dates import find_date
from memtoad.text.lines import one_line
from memtoad_tools.importers.records import PlannedKind, clear_date

Standing = Literal[
    "accepted", "superseded", "rejected", "deprecated", "proposed", "draft", "pending", "on hold"
]
ENDINGS: tuple[Standing, ...] = ("superseded", "rejected", "deprecated")

SUPERSEDED_ABROAD = (
    r"ersetzt|abgelöst|überholt|remplacée?|reemplazad[oa]|sustituid[oa]|substitu[ií]d[oa]"
    r"|superad[oa]|sostituit[oa]|superat[oa]|vervangen|zastąpion[aey]|замен[её]н[аоы]?"
)
STATUS_LABELS = (
    r"status|state|estado|estatus|situação|statut|état|stato|zustand|durum"
    r"|статус|состояние|状态|狀態|ステータス|状態|상태"
)
DATE_LABELS = r"date|datum|fecha|data|tarih|дата|日期|日付|날짜"

# The first that matches wins. Endings of words vary, so most of these are stems.
_STANDINGS: dict[Standing, str] = {
    "superseded": rf"super[sc]eded|replaced|{SUPERSEDED_ABROAD}"
    r"|已?被?(?:取代|替代|替换)|已?被.{1,40}(?:取代|替代)|置換|置き換え|대체",
    "rejected": r"rejected|withdrawn|declined|abandoned|cancell?ed|refuted|disprove[dn]|retracted"
    r"|falsified|debunked|invalid(?:ated)?\b|wrong\b|incorrect|reverted|revoked|not accepted"
    r"|abgelehnt|verworfen|rejetée?|refusée?|rechazad|rejeitad|recusad|rifiutat|respint|afgewezen"
    r"|verworpen|odrzucon|reddedil|отклон|已?(?:拒绝|拒絕|否决|驳回)|却下|棄却|不採用|거부|기각",
    "deprecated": r"deprecated|obsol[eè]t|retired|outdated|archived|veraltet|déprécié|deprecad"
    r"|depreciad|descontinuad|deprecat[oa]|verouderd|przestarza|устарел"
    r"|已?(?:弃用|棄用|废弃|廢棄|过时)|非推奨|廃止|폐기",
    "proposed": r"propos(?:ed|al|ée?|t[oa])|propuest|vorgeschlagen|vorschlag|voorgesteld"
    r"|предлож|已?提议|提案|제안",
    "draft": r"draft|entwurf|brouillon|borrador|rascunho|bozza|черновик|草案|草稿|下書き|초안",
    "pending": r"pending|(?:in|under) (?:review|discussion)|open\b|undecided|ausstehend|offen\b"
    r"|en attente|pendiente|pendente|in attesa|на рассмотрении|待定|検討中|承認待ち|검토",
    "on hold": r"on[ -]hold|deferred|postponed|paused|parked|zurückgestellt|en pausa|em espera"
    r"|отложен|搁置|暂缓|保留|보류",
    "accepted": r"accepted|approved|adopted|active|decided|agreed|implemented|done\b|final\b"
    r"|akzeptiert|angenommen|beschlossen|genehmigt|accepté|approuvé|adopté|aceptad|aprobad"
    r"|aceit[oa]|aprovad|accettat|approvat|geaccepteerd|aanvaard|zaakceptowan|przyjęt|kabul edildi"
    r"|принят|утвержд|已?(?:接受|采纳|採納|批准|通过)|承認|採用|採択|受理|승인|채택|수락",
}
_BEFORE_THE_WORD = re.compile(r"(?:~~[^~]*~~|\[[xX]\]|[\W\d_])*")  # also a date, or a struck word

REASONS = frozenset(
    "why,reason,reasons,reasoning,rationale,root cause,root causes,root cause analysis,cause,"
    "justification,why it matters,why this matters,why this works,warum,grund,begründung,"
    "begruendung,ursache,pourquoi,raison,por qué,por que,porquê,motivo,razón,razão,causa,"
    "causa raíz,causa raiz,perché,motivazione,waarom,reden,dlaczego,почему,причина,обоснование,"
    "原因,根因,理由,根本原因,为什么,이유,원인".split(",")
)
DATES = frozenset([*DATE_LABELS.split("|"), "logged", "created"])
TAGS = frozenset("tags tag category categories keywords 标签".split())
STATUSES = frozenset(STATUS_LABELS.split("|")) - {"state"}  # in English, that is often a topic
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
CONTENTS = ("contents", "table of contents", "toc", "index")
BANK_FILES = "projectbrief productcontext systempatterns techcontext activecontext progress".split()
ENTRY_KINDS: dict[PlannedKind, str] = {
    "lesson": r"lesson|learn|gotcha|pitfall|mistake|solutions|lektion|leçon|lecci|урок|教训",
    "decision": r"d[eé]ci[sz]|\badrs?\b|architect|rationale|entscheid|besluit|решени|决策|決定",
}
# In a memory bank's files about the work. The first match decides, and the rest are notes.
WORK_KINDS: dict[PlannedKind, str] = {
    "note": r"\b(?:completed?|done|resolved|fixed|previous)\b",
    "open item": r"next|left to|remaining|to-?do|known (?:issue|bug)|open |blocker|in progress"
    r"|current tasks|pending|backlog|upcoming|planned",
    "lesson": r"learning|lesson|insight|gotcha",
    "decision": r"decision|pattern|preference",
    "state": r"focus|current work",
}
_LOG_NAME = re.compile(
    r"(?i)\W*(?:\w+ ?)?(?:log|notes|journal|memory|bugs|errors|issues|insights)"
    r"|(?:\S+ ){0,3}(?:lessons|learnings|decisions|adrs|gotchas|pitfalls|mistakes)(?: \S+){0,2}"
    r"|\W*(?:d[eé]ci[sz]|entscheid|besluit|lektion|leçon|lecci|liç|решени|урок|决策|決定|教训)\w*"
)
RULE_FILE = re.compile(
    r"(?i)(?:rules|steering)/|\binstructions(?:/|\.md$)|\.mdc$|(?:^|/)(?:agents|claude|rules)\.md$"
)
RECORD_PLACE = re.compile(r"(?i)(?:lesson|learn|decision|\badr|solution|memor).*/|\d{3}[^/]*$")
RULES = re.compile(r"\b(?:rules|lessons|learnings|gotchas|pitfalls|decisions|must|never)\b")
NOT_CHOSEN = re.compile(r"alternativ|rejected|\boptions?\b|considered|descart|verworfen")
TEMPLATE = re.compile(r"(?:\w+ )?(?:templates?|format)(?: for .*| \(.*)?|how to use this \w+")
BLANK_TITLE = re.compile(
    r"(?i:^\W*yyyy-mm-dd|[<\[{](?:short )?(?:title|date)[>\]}])|^\W*[A-Z]+[- ](?:XX+|NN+)\b"
)
STAMP = re.compile(  # in a file's name: a date with its time, a number, or a hash
    r"(?i)(?:19|20)\d\d-?\d\d-?\d\d(?:[T_-]\d\d[-:]?\d\d(?:[-:]?\d\d)?Z?\b)?"
    r"|^(?:adr|lesson)?-?\d+\b|\b(?=[a-f]*\d)[\da-f]{6,}\b|\.instructions$"
)
NOTHING_YET = re.compile(r"(?i)\W*(?:tbd|(?:none|nothing|no \w+)(?: \w+)? yet)\W*")
TICKED = re.compile(r"(?is)(?:\[x\]|✅|✔|~~)(?!.*\[ \])")
NEGATED = re.compile(r"(?i)\W*(?:\w+ ){0,2}\W*(?:no|not|never|\w+n['’]t|dont|avoid|nicht|nie)\b")
_ABOUT_THE_LOG = re.compile(
    r"(?i)\bthis (?:file|document|log)\b|\b(?:format|purpose|categories)\W*:"
    r"|\b(?:newest|most recent) (?:first|at)"
    r"|\b(?:append|entries|each entry|lessons|learnings|decisions|insights|notes|log of)\b"
)
_BINDING = re.compile(r"(?i)\b(?:never|always|must|don['’]t|do not|avoid|prefer)\b|^use (?!this)")
ID = r"[A-Z]{1,8}[- ]?\d{1,5}[a-z]?"
# Fewer words than end a status, since a title such as "Wrong: ..." states a rule.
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
_LABEL = re.compile(
    r"(?m)(?:^[ \t]*(?:[-+*] +)?|(?<=\D[.!?] ))"  # it starts a line, an item or a sentence
    rf"(?:{_BOLD}|[*_]?(?P<plain>{_NAME})(?:[*_]?:[*_]?(?=\s|$)|：))"
)

_GAP = " \t-–—:：|·,*"
_TIME = re.compile(r"[T ,_]*\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d|[AP]M|UTC|GMT)?\b")
_KIND_WORD = r"(?i:lesson|learning|decision|rule|gotcha)"
NAMED = re.compile(rf"{_KIND_WORD}(?::| [-–—] )")
# `S3 uploads` has no id, so one without a hyphen needs punctuation after it.
_LEADING_ID = re.compile(
    r"[\[*]*(?:(?P<id>[A-Z]{1,8}-\d{1,5}[a-z]?(?=[\s:.\]*]|$)"
    rf"|{ID}(?=[:.\]]\W|\**\s[-–—·]|\**$))"
    r"|[A-Z]{1,8}-(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:-\w+)?"
    rf"|{NAMED.pattern}"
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
    name: str  # the words as they compare with other headings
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
    # A link's label speaks of another page.
    first_line = re.sub(r"\[[^][]*\]\(", "", heading[:_LONGEST_TITLE].partition("\n")[0])
    ended = "struck through" if _STRUCK.match(first_line) else ""
    if label := _ENDED_LABEL.search(first_line):
        ended = label["label"]
    return Title(text, words.strip(_GAP + "~"), label_name(words), entry_id, date, ended)


def _without_date(text: str) -> tuple[str, str]:
    """Take off a date at the start, or set apart at the end. One in a sentence is part of it."""
    found = find_date(text[:_LONGEST_TITLE].partition("\n")[0])
    if not found or not clear_date(found[0]):
        return text, ""
    time = _TIME.match(text, found.end())
    before, after = text[: found.start()], text[(time or found).end() :]
    if not before.strip(_GAP + "(["):
        return re.sub(r"^[)\]:]*\**[\s:：|·,–—-]*", "", after), found[0]
    is_set_apart = before.rstrip().endswith(("(", "[", "-", "–", "—", ",", "|"))
    if is_set_apart and not after.strip(")]. ") and not re.search(r"\([^)]*\w", before):
        return before.rstrip(" ([-–—,|"), found[0]
    return text, found[0] if is_set_apart else ""


def standing_of(status: str) -> Standing | None:
    """Return what the first word of a status means, if that is known."""
    words = from_first_word(status)
    return next((name for name, said in _STANDINGS.items() if re.match(said, words, re.I)), None)


def from_first_word(status: str) -> str:
    """Return a status without the signs and dates that lead up to its first word."""
    return _BEFORE_THE_WORD.sub("", unicodedata.normalize("NFC", status), count=1)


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
    found = _LABEL.match(text)
    return label_name(found["bold"] or found["plain"]) if found else ""


def labels_in(text: str) -> list[tuple[str, re.Match[str]]]:
    """Any sentence can hold a colon, so a label that is not bold is a usual one, or one word."""
    found = [(label_name(one["bold"] or one["plain"]), one) for one in _LABEL.finditer(text)]
    return [(n, one) for n, one in found if one["bold"] or n in PARTS or one["plain"].istitle()]


def has_claim(text: str) -> bool:
    """Say whether text starts with a bold claim. A short one with a colon is a label."""
    bold = re.match(r"\W{0,3}\*\*(.+?)\*\*(:?)", text[:400], re.S)
    is_label = bold and (bold[2] or bold[1].endswith((":", "：")))
    return bool(bold and count_words(bold[1]) > (3 if is_label else 1))


def states_rule(text: str) -> bool:
    """Say whether an item of a list could stand alone."""
    return has_claim(text) or read_title(text).marks_record or bool(_BINDING.search(text))


def is_about_the_log(text: str) -> bool:
    """Say whether an introduction describes its file, and binds the reader to nothing."""
    return bool(_ABOUT_THE_LOG.search(text)) and not _BINDING.search(text)


def names_log(path: str, stem: str, title: str, *, is_described: bool) -> bool:
    """Say whether a file's name or title says that it collects entries, as LESSONS.md does."""
    names = (re.sub(r"[\W_]+", " ", stem), re.split(r":| [-–—(]", title)[0])
    # "Lessons from the outage" is one record, if its front matter describes it.
    is_named = any(map(_LOG_NAME.fullmatch, names)) and not is_described
    return is_named or bool(re.search(r"(?i)\.jules/|(?:critical|common)-patterns", path))


def kind_named(kinds: dict[PlannedKind, str], *clues: str) -> PlannedKind | None:
    """Go by the first clue that has a word for one of the kinds."""
    named = (kind for clue in clues for kind in kinds if re.search(kinds[kind], clue, re.I))
    return next(named, None)


def day_in_name(stem: str) -> str:
    """Return the date that a file's name holds, or nothing."""
    day = re.search(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)", stem)
    return "-".join(day.groups()) if day else ""
