"""Reading one architecture decision record, in Nygard's layout or MADR's."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from memtoad.text import markdown
from memtoad.text.dates import find_date
from memtoad_tools.importers.readers.fields import LooseFields, bare_key, paragraphs
from memtoad_tools.importers.readers.markdown.document import Document, Section, cells
from memtoad_tools.importers.readers.markdown.front_matter import listed
from memtoad_tools.importers.readers.wording import DATE_LABELS, STATUS_LABELS, standing_of
from memtoad_tools.importers.records import Record
from memtoad_tools.native.notes import parse_note

# What a section is for. The lead is the text between the title and the first section.
_Role = Literal["why", "decision", "status", "date", "lead", "other"]
_ROLE_TITLES: dict[_Role, str] = {
    "why": r"context|problem|background|rationale|why|motivation|decisiondrivers"
    r"|kontext|contesto|контекст|背景|上下文|コンテキスト|배경|맥락",
    "decision": r"(?:decisions?(?:outcome)?|entscheidung|décision|decisión|decisão|decisione"
    r"|besluit|decyzja|karar|решение|决策|决定|決策|決定|결정)$",
    "status": rf"(?:{STATUS_LABELS})$",
    "date": rf"(?:{DATE_LABELS})$",
}

_NUMBER = re.compile(
    r"\W*(?:adr\W*_?(?P<prefixed>\d{1,9})"  # ADR-0002
    r"|(?P<bare>\d{1,5})(?!\d|-\d\d-\d\d))"  # 0002, but not the year in 2026-03-02
    r"(?:\W+|_|$)",
    re.I,
)
# `ADR-2: `, `0002 ` or `2. `, but not the 12 in `12 factor apps`.
_TITLE_NUMBER = re.compile(r"\[?(?:adr\W*\d+|0\d+|\d+(?=[.:)] | [—–-] ))\b[\].:) —–-]*", re.I)
_RELATING = re.compile(
    r"\W*(?:partly |partially )?(?:super[sc]ede[sd]|replace[sd]|amends|amended)\b", re.I
)

_VERBS = ("supersedes", "superseded by", "amends", "amended by")
_NAMES = "|".join([STATUS_LABELS, DATE_LABELS, "tags", *_VERBS]).replace(" ", "[ -]")
_ANY_LABEL = r"[*_]*\w[\w -]{0,30}[*_]*(?::(?![^*_\s])|：)"
# A line that is blank, or starts an item, a table, a heading or a field, continues no other.
_NOT_ANEW = rf"[> \t]*+(?!$|{markdown.LIST_MARKER}\s|[|#]|---|{_ANY_LABEL})"
_WRAP = re.compile(rf"(?m)(?<=[^\s>])[ \t]*\n{_NOT_ANEW}(?=(?P<next>.*))")
# * **Status:** Accepted
_LABELLED = re.compile(
    rf"(?im)^(?:> *)?(?:[-*+] +)?[*_]{{0,2}}(?P<name>{_NAMES})[*_]{{0,2}} ?[:：][*_]{{0,2}}"
    rf"(?P<value>.*)\n?(?P<wrapped>(?:{_NOT_ANEW}.+\n?)*)"
)
_TABLE = re.compile(r"(?:^ {0,3}\|.*\n?)+", re.M)
_NAME_CELL = re.compile(rf"[*_:]*(?:{_NAMES})[*_:]*", re.I)
_RULE_ROW = re.compile(r"[\s|:-]*")


@dataclass(frozen=True)
class Adr:
    """A record, with what it says about its standing. The status includes its links to others."""

    record: Record
    number: int | None
    status_lines: list[str]
    linking_lines: list[str]  # sentences elsewhere that replace or amend a record


def leading_number(name: str) -> int | None:
    """Return the number that a file name or a title starts with."""
    found = _NUMBER.match(name)
    return int(found["prefixed"] or found["bare"]) if found else None


def parse_adr(name: str, text: str) -> Adr | None:
    """Read a file's text. None means that it has neither a decision nor a status."""
    note = parse_note(name, text)
    # These two mean something in a native note. Here they are unknown fields like any other.
    front = LooseFields({**note.fields, "description": note.description, "type": note.type})
    title, texts = _texts_by_role(Document(name, note.body).sections)
    title = title or front.text("title") or re.sub("[-_]", " ", note.name)
    record = Record(name, "decision", date=front.date("date"), tags=front.tags())
    statuses = [front.text(*STATUS_LABELS.split("|"))]
    statuses += [f"{verb} {value}" for verb in _VERBS if (value := front.text(bare_key(verb)))]
    more, unlabelled = _take_fields(paragraphs(*texts["status"]), record)
    in_lead, lead = _take_fields(paragraphs(*texts["lead"]), record)
    statuses = _statements(paragraphs(*statuses, unlabelled, *more, *in_lead))
    if not (texts["decision"] or statuses):
        return None
    record.date = record.date or paragraphs(*texts["date"])
    if not record.date and (stated := find_date(" ".join(statuses))):
        record.date = stated[0]  # Accepted on 2026-03-01

    number = leading_number(name.rpartition("/")[2])
    if number is None:
        number = leading_number(title)
    if prefix := _TITLE_NUMBER.match(title):
        title = title[prefix.end() :]
    rest = paragraphs(lead, *texts["other"])
    record.text = front.after(paragraphs(title, *texts["decision"], rest))
    record.why = paragraphs(*texts["why"])
    record.slug = title
    record.origin = f"ADR: {name}"
    # Outside the status only a line with a link counts, since `Replaces cron` is just prose.
    linking = [line for line in _statements(markdown.mask(rest)) if "](" in line]
    return Adr(record, number, statuses, list(filter(_RELATING.match, linking)))


def _texts_by_role(sections: list[Section]) -> tuple[str, dict[_Role, list[str]]]:
    """Return the title, and the text by role. A subsection has the role of its parent."""
    before_headings, *headed = sections
    texts: dict[_Role, list[str]] = defaultdict(list)
    texts["lead"].append(before_headings.body)
    title = ""
    if headed and _is_title(headed[0], headed[1:]):
        first = headed.pop(0)
        title = first.written
        texts["lead"].append(first.body)
    roles: dict[Section | None, _Role] = {}
    for section in headed:
        named = _named_role(section)
        if named in ("status", "date") and texts[named] and section.written.lower() != named:
            named = None  # a later `State` or `Data` is about the design
        role = roles[section] = named or roles.get(section.parent, "other")
        is_first = named and not texts[role]  # then its place in the entry says what it is
        texts[role].append(section.body if is_first else section.labelled)
    return title, texts


def _named_role(section: Section) -> _Role | None:
    if section.written.casefold() in ("data", "state") and "\n" in section.body:
        return None  # in English these head a part of the design
    key = bare_key(section.written).lstrip("0123456789")  # `2. Context`
    return next((role for role, pattern in _ROLE_TITLES.items() if re.match(pattern, key)), None)


def _is_title(first: Section, others: list[Section]) -> bool:
    """Tell the title `Context objects are immutable` from the section `Context`."""
    if _named_role(first) is None:
        return True
    return first.level == 1 and all(other.level > 1 for other in others)


def _take_fields(text: str, record: Record) -> tuple[list[str], str]:
    """Give a record the date and tags in a text. Return the labelled statuses, and what is left."""
    statuses = []

    def take(field: re.Match[str]) -> str:
        name, value = field["name"].lower(), field["value"].strip()
        if name == "tags":
            record.tags += listed([value])
        elif re.fullmatch(DATE_LABELS, name):
            record.date = record.date or value
            if value and value != record.date:
                return f"Also dated: {value}\n{field['wrapped']}"
        else:
            verb = "" if re.fullmatch(STATUS_LABELS, name) else f"{name} "
            statuses.append(f"{verb}{value}\n{field['wrapped']}")
            return ""
        return field["wrapped"]  # a date and tags are too short for that

    rest = _LABELLED.sub(take, _TABLE.sub(_as_labelled_lines, text))
    return statuses, re.sub(r"\n{3,}", "\n\n", rest).strip()


def _statements(text: str) -> list[str]:
    """Return the lines that are not blank, each joined with those over which it is wrapped."""
    lines = (line.lstrip("> ").strip() for line in _WRAP.sub(_joint, text).split("\n"))
    return [line for line in lines if line]


def _joint(wrap: re.Match[str]) -> str:
    """A status at a line's start is the next step of its history, unless a sentence runs on."""
    above = wrap.string[wrap.string.rfind("\n", 0, wrap.start()) + 1 : wrap.start()].strip("> ")
    line = wrap["next"]
    if line[0].isupper() and _RELATING.match(line):
        return " " if above.lower() in ("partly", "partially") else "\n"
    is_finished = not above[-1:].isalpha() or (" " not in above and standing_of(above))
    return "\n" if is_finished and standing_of(line) else " "


def _as_labelled_lines(table: re.Match[str]) -> str:
    """Rewrite a table that has a status or a date as `name: value` lines. Leave any other."""
    rows = [cells(line) for line in table[0].split("\n") if not _RULE_ROW.fullmatch(line)]
    if not rows or not any(map(_NAME_CELL.fullmatch, rows[0] + [row[0] for row in rows])):
        return table[0]
    header, *body = rows
    # Tell `| Status | Date |` from `| Status | Accepted |`.
    if body and (any(map(_NAME_CELL.fullmatch, header[1:])) or standing_of(body[0][0])):
        pairs = [pair for row in body for pair in zip_longest(header, row, fillvalue="")]
    else:
        pairs = [(row[0], " | ".join(row[1:])) for row in rows]
    return "".join(f"{name.strip('*_:')}: {value}\n" for name, value in pairs if value) + "\n"
