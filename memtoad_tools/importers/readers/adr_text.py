"""Reading one architecture decision record, in Nygard's layout or MADR's."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from memtoad.text import markdown
from memtoad.text.dates import find_date
from memtoad.text.lines import split_lines
from memtoad_tools.importers.parsing.blocks import cells
from memtoad_tools.importers.parsing.fields import LooseFields, as_tags, bare_key, paragraphs
from memtoad_tools.importers.parsing.sections import Section, split_sections
from memtoad_tools.importers.readers.status_words import DATE_LABELS, STATUS_LABELS, standing_of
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
_DEEPEST_HEADING = 6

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

_NAMES = rf"{STATUS_LABELS}|{DATE_LABELS}|tags|supersedes|superseded[ -]by|amends|amended[ -]by"
# * **Status:** Accepted
_LABELLED = re.compile(
    rf"(?:> *)?(?:[-*+] +)?[*_]{{0,2}}(?P<name>{_NAMES})[*_]{{0,2}} ?[:：][*_]{{0,2}}(?P<value>.*)",
    re.I,
)
_TABLE = re.compile(r"(?:^ {0,3}\|.*\n?)+", re.M)
_RULE_ROW = re.compile(r"[\s|:-]*")
_STARTS_ANEW = re.compile(
    rf"\s*(?:$|{markdown.LIST_MARKER}\s|[|#]|---|[*_]*\w[\w -]{{0,30}}[*_]*(?::[*_\s]|：))"
)
_RELATION = re.compile(r"\W*(?:Partly|Partially|Super[sc]ede|Replace|Amend)")


@dataclass(frozen=True)
class Adr:
    """A record, with what it says about its standing. `status` includes its links to others."""

    record: Record
    number: int | None
    title: str
    status: str
    linking_lines: list[str]  # sentences elsewhere that replace or amend a record

    @property
    def status_lines(self) -> list[str]:
        """The lines of the status that are not blank."""
        return [line.strip() for line in split_lines(self.status) if line.strip()]


@dataclass
class _Header:
    """What a record says about itself, in its front matter, its lead or a section."""

    date: str
    tags: list[str]
    statuses: list[str]


def leading_number(name: str) -> int | None:
    """Return the number that a file name or a title starts with."""
    found = _NUMBER.match(name)
    if not found:
        return None
    return int(found["prefixed"] or found["bare"])


def parse_adr(name: str, text: str) -> Adr | None:
    """Read a file's text. None means that it has neither a decision nor a status."""
    note = parse_note(name, text)
    # These two mean something in a native note. Here they are unknown fields like any other.
    front = LooseFields({**note.fields, "description": note.description, "type": note.type})
    title, texts = _texts_by_role(split_sections(note.body))
    title = title or front.text("title") or re.sub("[-_]", " ", note.name)
    header = _take_header(front, texts)
    if not (texts["decision"] or any(header.statuses)):
        return None

    lead = paragraphs(*texts["lead"])
    rest = paragraphs(*texts["other"])
    number = leading_number(name.rpartition("/")[2])
    if number is None:
        number = leading_number(title)
    if prefix := _TITLE_NUMBER.match(title):
        title = title[prefix.end() :]
    record = Record(
        name,
        "decision",
        text=front.after(paragraphs(title, *texts["decision"], lead, rest)),
        why=paragraphs(*texts["why"]),
        date=header.date,
        tags=header.tags,
        slug=title,
        origin=f"ADR: {name}",
    )
    status = "\n".join(filter(None, header.statuses))
    return Adr(record, number, title, status, _linking_lines(paragraphs(lead, rest)))


def _take_header(front: LooseFields, texts: dict[_Role, list[str]]) -> _Header:
    """Take the fields out of the front matter and the lead."""
    header = _Header(front.date("date"), front.tags(), [front.text(*STATUS_LABELS.split("|"))])
    for verb in ("supersedes", "superseded by", "amends", "amended by"):
        if value := front.text(bare_key(verb)):
            header.statuses.append(f"{verb} {value}")
    section_fields, prose = _take_fields(paragraphs(*texts["status"]))
    header.statuses += map(_unwrapped, _statements(prose))
    lead_fields, lead = _take_fields(paragraphs(*texts["lead"]))
    texts["lead"] = [lead]
    for name, value in section_fields + lead_fields:
        if name == "date" and header.date not in ("", value):
            texts["lead"].append(f"Also dated: {value}")
        elif name == "date":
            header.date = value
        elif name == "tags":
            header.tags += as_tags(value)
        elif name == "status":
            header.statuses.append(value)
        else:
            header.statuses.append(f"{name} {value}")
    header.date = header.date or paragraphs(*texts["date"])
    if not header.date and (stated := find_date(" ".join(header.statuses))):
        header.date = stated[0]  # Accepted on 2026-03-01
    return header


def _linking_lines(text: str) -> list[str]:
    """Outside the status only a line with a link counts, since `Replaces cron` is just prose."""
    lines = map(_unwrapped, _statements(markdown.mask(text)))
    return [line for line in lines if _RELATING.match(line) and "](" in line]


def _texts_by_role(sections: list[Section]) -> tuple[str, dict[_Role, list[str]]]:
    """Return the title, and the text by role. A subsection has the role of its parent."""
    before_headings, *headed = sections
    texts: dict[_Role, list[str]] = defaultdict(list)
    texts["lead"].append(before_headings.body)
    title = ""
    if headed and _is_title(headed[0], headed[1:]):
        first = headed.pop(0)
        title = first.title
        texts["lead"].append(first.body)
    role: _Role = "lead"
    parent_level = _DEEPEST_HEADING  # so that the first section is nobody's subsection
    for section in headed:
        named = _named_role(section)
        if named in ("status", "date") and texts[named] and section.title.lower() != named:
            named = None  # a later `State` or `Data` is about the design
        if section.level > parent_level and named in (None, role):
            texts[role].append(section.labelled)
            continue
        role = named or "other"
        parent_level = section.level
        if named and not texts[role]:  # its place in the entry says what it is
            texts[role].append(section.body)
        else:
            texts[role].append(section.labelled)
    return title, texts


def _named_role(section: Section) -> _Role | None:
    if section.title.casefold() in ("data", "state") and "\n" in section.body:
        return None  # in English these head a part of the design
    key = bare_key(section.title).lstrip("0123456789")  # `2. Context`
    for role, pattern in _ROLE_TITLES.items():
        if re.match(pattern, key):
            return role
    return None


def _is_title(first: Section, others: list[Section]) -> bool:
    """Tell the title `Context objects are immutable` from the section `Context`."""
    if _named_role(first) is None:
        return True
    return first.level == 1 and all(other.level > 1 for other in others)


def _take_fields(text: str) -> tuple[list[tuple[str, str]], str]:
    """Return the names and values of the fields in a text, and the text without them."""
    fields = []
    rest = []
    for lines in _statements(_TABLE.sub(lambda table: _as_labelled_lines(table[0]), text)):
        found = _LABELLED.match(lines[0])
        if not found:
            rest += lines
            continue
        name = _english(found["name"])
        if name in ("date", "tags"):  # too short to be wrapped
            fields.append((name, found["value"].strip()))
            rest += lines[1:]
        else:
            fields.append((name, _unwrapped([found["value"], *lines[1:]])))
    return fields, re.sub(r"\n{3,}", "\n\n", "\n".join(rest)).strip()


def _statements(text: str) -> list[list[str]]:
    """Group each line with those over which it is wrapped."""
    groups: list[list[str]] = []
    for line in text.split("\n"):
        if groups and _continues(groups[-1][-1].lstrip("> "), line.lstrip("> ")):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _unwrapped(lines: list[str]) -> str:
    """Return wrapped lines as one."""
    return " ".join(line.lstrip("> ").strip() for line in lines).strip()


def _continues(previous: str, line: str) -> bool:
    if not previous.strip() or _STARTS_ANEW.match(line) or _LABELLED.match(line):
        return False
    if _RELATION.match(line):
        return previous.strip().lower() in ("partly", "partially")
    if standing_of(line):  # the next step of a status's history, unless a sentence runs on
        is_one_word = len(previous.split()) == 1 and standing_of(previous) is not None
        return not is_one_word and previous.rstrip()[-1].isalpha()
    return True


def _english(name: str) -> str:
    if re.fullmatch(STATUS_LABELS, name, re.I):
        return "status"
    if re.fullmatch(DATE_LABELS, name, re.I):
        return "date"
    return name.lower()


def _as_labelled_lines(table: str) -> str:
    """Rewrite a table that has a status or a date as `name: value` lines. Leave any other."""
    lines = table.strip().split("\n")
    rows = [cells(line) for line in lines if not _RULE_ROW.fullmatch(line)]
    if not rows:
        return table
    header, *body = rows
    pairs: list[tuple[str, str]] = []
    if _names_columns(header, body):
        for row in body:
            pairs += zip(header, row, strict=True)
    elif any(_is_name(row[0]) for row in rows):
        pairs = [(row[0], " | ".join(row[1:])) for row in rows]
    else:
        return table
    labelled = [f"{name.strip('*_:')}: {value}\n" for name, value in pairs if value]
    return "".join(labelled) + "\n"


def _names_columns(header: list[str], body: list[list[str]]) -> bool:
    """Tell `| Status | Date |` from `| Status | Accepted |`."""
    if not body or any(len(row) != len(header) for row in body):
        return False
    if any(map(_is_name, header[1:])):
        return True
    return _is_name(header[0]) and (len(header) != 2 or standing_of(body[0][0]) is not None)


def _is_name(cell: str) -> bool:
    return bool(re.fullmatch(_NAMES, cell.strip("*_:"), re.I))
