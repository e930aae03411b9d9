"""Reading one architecture decision record, in Nygard's layout or MADR's."""

import re
from dataclasses import dataclass

from memtoad.text import markdown
from memtoad_tools.importers.fields import Fields, bare_key, paragraphs
from memtoad_tools.importers.records import Record
from memtoad_tools.importers.sections import Section, split_sections
from memtoad_tools.native.notes import parse_note

NUMBER = re.compile(r"\W*(?:adr\W*_?(\d{1,9})|(\d{1,5})(?![\d]|-\d\d-\d\d))(?:\W+|_|$)", re.I)
_TITLE_NUMBER = re.compile(r"\[?(?:adr\W*\d+|0\d+|\d+(?=[.:)] | [—–-] ))\b[\].:) —–-]*", re.I)
_FIELD = re.compile(
    r"^(?:[-*+] +)?[*_]{0,2}(status|date|tags|supersedes|superseded[ -]by)[*_]{0,2} ?:[*_]{0,2}(.*)"
    r"|^\| *\**(status|date)\** *\|(.*)\|[ \t]*$",
    re.I | re.M,
)
_LINK_LINE = re.compile(r"^\W*(?:super[sc]ede[sd]|replace[sd])\b.*", re.I | re.M)
_ROLES = {
    "why": r"context|problem|background|rationale|why|motivation|decisiondrivers",
    "decision": r"decisions?(?:outcome)?$",
    "status": r"status$",
    "date": r"date$",
}


@dataclass(eq=False)
class Adr:
    """A record, with what it says about its standing. `status` includes its links to others."""

    record: Record
    number: int | None
    title: str
    status: str


def parse_adr(name: str, text: str) -> Adr | None:
    """Read a file's text. None means that it has neither a decision nor a status."""
    note = parse_note(name, text)
    front = Fields({**note.fields, "description": note.description, "type": note.type})
    title, parts = _parts(split_sections(note.body))
    title = title or front.text("title") or note.name.replace("-", " ").replace("_", " ")
    date, tags = front.date("date"), front.tags()
    status = [front.text("status"), *parts["status"]]
    for key in ("supersedes", "superseded by"):
        if value := front.text(bare_key(key)):
            status.append(f"{key} {value}")
    lead = paragraphs(*parts["lead"])
    for found in _FIELD.finditer(lead):
        key, value = (found[1] or found[3]).lower(), (found[2] or found[4] or "").strip()
        if key == "date":
            date = date or value
        elif key == "tags":
            tags += Fields({key: value}).tags()
        else:
            status.append(value if key == "status" else f"{key} {value}")
    rest = paragraphs(*parts["other"])
    if not (parts["decision"] or any(status)):
        return None
    status += [
        line for line in _LINK_LINE.findall(markdown.mask(f"{lead}\n{rest}")) if "](" in line
    ]
    numbered = NUMBER.match(name.rpartition("/")[2]) or NUMBER.match(title)
    title = title[prefix.end() :] if (prefix := _TITLE_NUMBER.match(title)) else title
    lead = re.sub(r"\n{3,}", "\n\n", _FIELD.sub("", lead)).strip()
    body = front.after(paragraphs(title, *parts["decision"], lead, rest))
    record = Record(name, "decision", body, paragraphs(*parts["why"]), tags=tags, slug=title)
    record.date = date or paragraphs(*parts["date"])
    record.origin = f"ADR: {name}"
    number = int(numbered[1] or numbered[2]) if numbered else None
    return Adr(record, number, title, "\n".join(filter(None, status)))


def _parts(sections: list[Section]) -> tuple[str, dict[str, list[str]]]:
    """Return the title, and the text by role. A subsection has the role of its parent."""
    parts: dict[str, list[str]] = {role: [] for role in (*_ROLES, "lead", "other")}
    title, role, level = "", "lead", 7
    for index, section in enumerate(sections):
        key = bare_key(section.title).lstrip("0123456789")
        named = next((name for name, pattern in _ROLES.items() if re.match(pattern, key)), "")
        if index == 0 or (index == 1 and (not named or _is_title(section, sections[2:]))):
            title = section.title
            parts["lead"].append(section.body)
        elif section.level > level and named in ("", role):
            parts[role].append(section.labelled)
        else:
            role, level = named or "other", section.level
            plain = named and not parts[role]
            parts[role].append(section.body if plain else section.labelled)
    return title, parts


def _is_title(first: Section, others: list[Section]) -> bool:
    """Tell the title `Context objects are immutable` from the section `Context`."""
    return first.level == 1 and all(other.level > 1 for other in others)
