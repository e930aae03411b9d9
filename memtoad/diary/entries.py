"""Reading decisions and lessons."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from memtoad.diary import dates, links, markdown
from memtoad.diary.links import SLUG
from memtoad.project import ENTRY_FILES

_HEADING = re.compile(r"[ #]*(?P<name>.*?)(?P<rest>(?:\(| [—–-] ).*)?")
# A label starts a part of the heading, so the same word inside a slug or a title is none.
_LABEL = r"(?i)(?:^-|[;,()—–\[]| -)[ *]*%s(?![\w-])"
_FIELD = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_INLINE_WHY = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_ADR_PART = r"(?ms)^[*]*%s[*]*[:.][*]* (.+?)(?:\n\n|\Z)"
_DIGEST = re.compile(rf"^(?:#+ +|\*\*)`?({SLUG})`?(?:\*\*)?( ?\([^)\n]*\))?(?:\*\*)?[ .:—-]*", re.M)
_CODE_SPAN = r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)"
# How a file's preamble starts. Careless edits leave it in the middle, below some entry.
_PREAMBLES = (
    "# Architectural Decisions",
    "# Lessons Learned",
    "Design principles and the reasoning",
    "Anti-patterns, failure modes",
)


class Entry:
    """One decision or lesson. `text` is all of it, and the other fields are read from that."""

    def __init__(self, kind: str, text: str, line: int = 0, *, digest: bool = False) -> None:
        self.kind = kind
        self.file = ENTRY_FILES[kind]
        self.text = markdown.with_newline(text)
        self.line = line
        self.digest = digest
        heading, self.body = markdown.split_heading(self.text)
        self._read_heading(heading)
        self._read_body()

    def _read_heading(self, heading: str) -> None:
        name, rest = heading_parts(heading)
        self.slug = name if re.fullmatch(SLUG, name) else "-".join(re.findall(r"\w+", name.lower()))
        self.key = self.slug.casefold()
        labels, *retirement = re.split(_LABEL % "retired", rest, maxsplit=1)
        self.retired = retirement[0].strip(" :)") if retirement else None
        self.date = re.split(r"(?i)[;)]|,? *\bsupersede|→", labels.lstrip("(—–- "))[0].strip()
        newer = re.search(_LABEL % "superseded" + rf"(?: by\W+({SLUG}))?", labels)
        self.superseded_by: str | None = newer[1] if newer else None
        self.status = "retired" if retirement else "superseded" if newer else "active"
        older = re.search(_LABEL % "supersedes" + "([^;)]*)", labels)
        self.supersedes = [s for s in re.findall(SLUG, older[1] if older else "") if s != "and"]

    def _read_body(self) -> None:
        self._masked = masked = markdown.mask(self.body)
        labels = list(_FIELD.finditer(masked))
        if not any("why" in label[0].lower() for label in labels):
            labels = sorted([*labels, *_INLINE_WHY.finditer(masked)], key=lambda m: m.start())
        lead, *pieces = markdown.cut(self.body, [label.start() for label in labels])
        fields: dict[str, list[str]] = {}
        for label, piece in zip(labels, pieces):
            name = (label[1] or label[2]).lower()[:7]
            value = piece[len(label[0]) :]
            short = markdown.unmarked(value).partition("\n\n")[0]
            long = name in ("rule", "why")
            fields.setdefault(name, []).append(markdown.plain(value) if long else short)
        joined = {name: "\n\n".join(parts) for name, parts in fields.items()}
        self.why = joined.get("why", "")
        self.statement = joined.get("rule") or markdown.plain(lead)
        if not labels and (decision := re.search(_ADR_PART % "Decision", lead)):
            context = re.search(_ADR_PART % "Context", lead)
            self.statement, self.why = decision[1], context[1] if context else ""
        elif not self.statement:
            decision = re.search(_ADR_PART % "Decision", self.why)
            self.statement = decision[1] if decision else self.why
        self.when = markdown.one_line(joined.get("when", ""))
        self.applies_to = _globs(joined.get("applies", ""))
        self.tags = markdown.values(joined.get("tags", ""))
        self.forbid = "|".join(
            part for value in fields.get("forbid", ()) for part in _patterns(value)
        )
        self.reverses = links.reversed_slugs(masked)
        if newer := links.successor(masked):
            self.superseded_by = self.superseded_by or newer
            self.status = "retired" if self.retired is not None else "superseded"

    @cached_property
    def day(self) -> int:
        """The entry's date as YYYYMMDD, or 0."""
        return dates.day_of(self.date)

    @cached_property
    def paths(self) -> list[str]:
        """The files and folders that the entry's prose or tags seem to name."""
        return links.cited_files(self._masked)

    def summary(self) -> dict[str, object]:
        """Return the fields that `list`, `search` and `show` publish."""
        names = (
            "slug kind status date statement why when applies_to forbid tags "
            "superseded_by supersedes retired digest file line"
        )
        return {name: getattr(self, name) for name in names.split()}


def heading_parts(heading: str) -> tuple[str, str]:
    """Return a heading's name, and its date and labels."""
    found = _HEADING.fullmatch(markdown.one_line(markdown.unmarked(heading)).rstrip(" #"))
    assert found
    return found["name"].strip(" \t`*[]"), (found["rest"] or "").strip()


def is_entry(section: str) -> bool:
    """Tell an entry from another section, such as `## Arc`."""
    if section.startswith(markdown.DIGESTS_START):
        return False
    heading, body = markdown.split_heading(section)
    name, rest = heading_parts(heading)
    if re.fullmatch(SLUG, name) and ("-" in name or not name[0].isupper()):
        return True
    if name in ("Arc", "Index") or not re.search(r"\w", name):
        return False
    return bool(dates.day_of(rest) or _FIELD.search(markdown.mask(body)))


def entry_content(section: str) -> str:
    """Return an entry's section without what merely follows the entry."""
    if any(f"\n{start}" in section for start in _PREAMBLES):
        masked = markdown.mask(section)
        places = (masked.find(f"\n{start}") for start in _PREAMBLES)
        section = section[: min((place for place in places if place >= 0), default=None)]
    return markdown.split_gap(section)[0]


def entry_texts(text: str) -> Iterator[tuple[str, int, bool]]:
    """Yield each entry's text, its line, and whether it is only a digest."""
    line = 1
    for index, section in enumerate(markdown.sections(markdown.with_newline(text))):
        if index and section.startswith(markdown.DIGESTS_START):
            yield from _digests(section.partition(markdown.DIGESTS_END)[0], line)
        elif index and is_entry(section):
            yield entry_content(section), line, False
        line += section.count("\n")


def parse_entries(kind: str, text: str) -> list[Entry]:
    """Return a file's entries in file order. Labels that other entries imply are not applied."""
    return [Entry(kind, body, line, digest=digest) for body, line, digest in entry_texts(text)]


def _globs(value: str) -> list[str]:
    """Read `Applies to`. What follows the word "except" is excluded, and remarks are skipped."""
    if "`" not in value or not re.search(r"[(\w]", re.sub(_CODE_SPAN, "", value)):
        return markdown.values(value)
    found, sign = [], ""
    for token in re.finditer(rf"{_CODE_SPAN}|\b(except|excluding|not)\b|\n", value):
        if token[1]:
            found += [sign + glob for glob in markdown.values(token[0])]
        else:
            sign = "!" if token[2] else ""
    return found


def _patterns(value: str) -> list[str]:
    """Read `Forbid`: a bare line, code spans, a list or a fence. A remark after them is none."""
    first, *rest = value.split("\n")
    if re.fullmatch(r"```\w*", first.strip()):
        return [line for line in rest if line.strip() and not line.strip().startswith("```")]
    lines = [line.strip()[2:] for line in (first, *rest) if re.match(r" *[-*] `", line)] or [first]
    if not lines[0].startswith("`"):
        return [first] if first else []
    spans = []
    for line in lines:
        while found := re.match(_CODE_SPAN, line):
            spans += markdown.values(found[0])
            line = re.sub(r"^[ ,]*(?:or |and )?", "", line[found.end() :])
    return spans


def _digests(region: str, line: int) -> Iterator[tuple[str, int, bool]]:
    leads = [lead for lead in _DIGEST.finditer(region) if "-" in lead[1]]
    before, *pieces = markdown.cut(region, [lead.start() for lead in leads])
    line += before.count("\n")
    for lead, piece in zip(leads, pieces):
        body = markdown.split_gap(piece[len(lead[0]) :])[0].strip()
        yield f"## {lead[1]} {(lead[2] or '').strip()}\n\n{body}", line, True
        line += piece.count("\n")
