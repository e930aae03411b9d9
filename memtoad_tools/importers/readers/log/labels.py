"""The labelled parts of an entry, such as `**Root cause:**` or `Status:`."""

import re
from dataclasses import dataclass, field

from memtoad.text import markdown
from memtoad.text.lines import cut, one_line
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.records import clear_date

REASONS = frozenset(
    "why,reason,reasons,reasoning,rationale,root cause,cause,justification,why it matters,warum,"
    "grund,begründung,begruendung,ursache,pourquoi,raison,por qué,por que,porquê,motivo,razón,"
    "razão,causa,causa raíz,causa raiz,perché,motivazione,waarom,reden,dlaczego,почему,причина,"
    "обоснование,原因,根因,理由,根本原因,为什么,이유,원인".split(",")
)
_DATES = frozenset("date datum fecha data дата 日期 日付 날짜".split())
_TAGS = frozenset("tags tag category categories keywords 标签".split())
_STATUSES = frozenset("status statut estado stato статус 状态".split())
_OTHER_PARTS = frozenset(
    "context problem symptom symptoms mistake fix solution rule lesson decision consequences "
    "alternatives prevention example impact kontext fehler lösung regel entscheidung".split()
)
# A label that repeats is known by that, in any language. These are for a file of one entry.
USUAL_PARTS = REASONS | _DATES | _TAGS | _STATUSES | _OTHER_PARTS

_NAME = r"[^\W\d_][^\n*:：.\0]{0,39}"
_BOLD = rf"\*\*(?P<bold>{_NAME})(?:[:：.?]\*\*|\*\* ?[:：]|\*\*(?= [-–—] |$))"
_LABEL = re.compile(
    r"(?m)(?:^[ \t]*(?:[-+*] +)?|(?<=[.!?] ))"  # it starts a line, an item or a sentence
    rf"(?:{_BOLD}|[*_]?(?P<plain>{_NAME})(?:[*_]?:[*_]?(?=\s)|：))"
)
# The diary would take these for its own fields, unless they are in italics.
_DIARY_LABEL = re.compile(r"(?i)\*\*(rule|when|applies to|tags|why)(?::\*\*|\*\*:)")


@dataclass
class Parts:
    """An entry's body, with the fields that the diary has a place for taken out."""

    text: str = ""
    why: str = ""
    date: str = ""
    status: str = ""
    tags: list[str] = field(default_factory=list)


def label_name(text: str) -> str:
    """Reduce a label or a sub-heading to what compares with others."""
    return one_line(text).strip("*_:：.? ").casefold()


def opening_label(text: str) -> str:
    """Return the name of the label that `text` starts with, or nothing."""
    found = _LABEL.match(text)
    return _name_of(found) if found else ""


def read_parts(body: str) -> Parts:
    """Take out the reasons, the date and the tags. All else stays, in its order."""
    masked = markdown.mask_spans(markdown.mask(body))
    labels = [label for label in _LABEL.finditer(masked) if _starts_part(label)]
    lead, *pieces = cut(body, [label.start() for label in labels])
    parts = Parts()
    kept = [lead]
    reasons = []
    for label, piece in zip(labels, pieces, strict=True):
        name = _name_of(label)
        after_label = piece[len(label[0]) :]
        value = after_label.strip()
        first_line, _, rest = value.partition("\n")
        if name in REASONS and value:
            written = label["bold"] or label["plain"]
            separator = "\n\n" if after_label.startswith("\n") else " "
            reasons.append(value if name == "why" else f"{written}:{separator}{value}")
            kept.append("\n" if piece.endswith("\n") and not kept[-1].endswith("\n") else "")
        elif name in _TAGS and value and not value.startswith("- "):
            parts.tags += [tag.strip("`#[] ") for tag in re.split(r"[,，]| (?=#)", first_line)]
            kept.append(f"{rest}\n\n" if rest else "")
        else:
            if name in _DATES and clear_date(first_line):
                parts.date = parts.date or first_line
            elif name in _STATUSES:
                parts.status = first_line
            if label["bold"]:
                piece = _DIARY_LABEL.sub(r"_\1:_", label[0]) + after_label
            kept.append(piece)
    parts.text = "".join(kept).strip()
    parts.why = paragraphs(*reasons)
    return parts


def _starts_part(label: re.Match[str]) -> bool:
    """Any sentence can hold a colon, so a label that is not bold is usual, or one word."""
    if label["bold"] or _name_of(label) in USUAL_PARTS:
        return True
    return bool(re.fullmatch(r"[A-Z]\w+", label["plain"]))


def _name_of(label: re.Match[str]) -> str:
    return label_name(label["bold"] or label["plain"])
