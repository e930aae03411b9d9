"""The labelled lines and tables at the top of an ADR, and prose that is wrapped over lines."""

import re
from typing import NamedTuple

from memtoad.text import markdown
from memtoad_tools.importers.parsing.blocks import cells
from memtoad_tools.importers.readers.status_words import DATE_LABELS, STATUS_LABELS, standing_of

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


class Field(NamedTuple):
    """Something that a record says about itself. A status and a date have their English name."""

    name: str
    value: str


def take_fields(text: str) -> tuple[list[Field], str]:
    """Return the fields in a text, and the text without them."""
    fields = []
    rest = []
    for lines in statements(_TABLE.sub(lambda table: _as_labelled_lines(table[0]), text)):
        found = _LABELLED.match(lines[0])
        if not found:
            rest += lines
            continue
        name = _english(found["name"])
        if name in ("date", "tags"):  # too short to be wrapped
            fields.append(Field(name, found["value"].strip()))
            rest += lines[1:]
        else:
            fields.append(Field(name, unwrapped([found["value"], *lines[1:]])))
    return fields, re.sub(r"\n{3,}", "\n\n", "\n".join(rest)).strip()


def statements(text: str) -> list[list[str]]:
    """Group each line with those over which it is wrapped."""
    groups: list[list[str]] = []
    for line in text.split("\n"):
        if groups and _continues(groups[-1][-1].lstrip("> "), line.lstrip("> ")):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def unwrapped(lines: list[str]) -> str:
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
