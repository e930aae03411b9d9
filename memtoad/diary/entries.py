"""Reading decisions and lessons."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from memtoad.diary import dates, markdown
from memtoad.project import ENTRY_FILES

SLUG = r"[^\W_](?:[\w.-]*\w)?"
_ARROW = r"(?:→|->)\s*[`*]*"
_HEADING = re.compile(r"[ #]*(?P<name>.*?)(?P<rest>(?:\(| [—–-] ).*)?")
_FIELD = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_INLINE_WHY = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_MORE_SLUGS = rf"(?:[`*]*,\s*(?:→\s*)?`?{SLUG})" + "{0,20}"
_REFERENCE = re.compile(rf"(\(\s*)?{_ARROW}({SLUG})({_MORE_SLUGS}(?=[`*]*\)))?")
_REVERSAL = re.compile(
    rf"\b(?:supersedes|reverses)[*:\s`]*((?:\(?{_ARROW}{SLUG}[`*]*\)?(?:,|\s|and)*)+)", re.I
)
_HEDGE = re.compile(
    r"(?:\b(?:not|never|nor|neither|than|without|partly|partially|if|unless|which|that|nothing)"
    r"|n['’]t|in part)\s+(?:\w+\s+)?$",
    re.I,
)
_SUPERSEDED = re.compile(
    r"(?:^|[.!] )[*_> (]*(?:status\W+|(?:this|it)(?: \w+)? (?:is|was|has been) )?(?:now )?"
    rf"superseded by[*:\s]*\(?{_ARROW}({SLUG})",
    re.I | re.M,
)
_DIGEST = re.compile(rf"^(?:#+ +|\*\*)`?({SLUG})`?(?:\*\*)?( ?\([^)\n]*\))?(?:\*\*)?[ .:—-]*", re.M)
_PATTERN_LINE = re.compile(r"\W*(?:applies to|forbid)\b", re.I)
_DOTTED = re.compile(r"\.\w")
_CITATION = re.compile(r"(?<![\w/.:~@$<>*{}-])(?:\./)?(\.?[\w@-][\w@.-]*(?:/[\w@.\[\]-]+)*/?)")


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
        labels, *retirement = re.split(r"\bretired\b", rest, maxsplit=1, flags=re.I)
        self.retired = retirement[0].strip(" :)") if retirement else None
        self.date = re.split(r"(?i)[;)]|,? *\bsupersede|→", labels.lstrip("(—–- "))[0].strip()
        newer = re.search(rf"(?i)\bsuperseded\b(?: by\W+({SLUG}))?", labels)
        self.superseded_by: str | None = newer[1] if newer else None
        self.status = "retired" if retirement else "superseded" if newer else "active"
        older = re.search(r"(?i)\bsupersedes\b([^;)]*)", labels)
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
        if not labels and (decision := re.search(r"(?ms)^Decision[:.] (.+?)(?:\n\n|\Z)", lead)):
            self.statement = decision[1]  # the layout of an ADR
        self.when = markdown.one_line(joined.get("when", ""))
        self.applies_to = markdown.values(joined.get("applies", ""))
        self.tags = markdown.values(joined.get("tags", ""))
        self.forbid = "|".join(_pattern(value) for value in fields.get("forbid", ()) if value)
        lowered = masked.lower()
        self.reverses = _reversed_slugs(masked) if "rses" in lowered or "sedes" in lowered else []
        if "superseded" in lowered and (newer := _SUPERSEDED.search(masked)):
            self.superseded_by = self.superseded_by or newer[1]
            self.status = "retired" if self.retired is not None else "superseded"

    @cached_property
    def day(self) -> int:
        """The entry's date as YYYYMMDD, or 0."""
        return dates.day_of(self.date)

    @cached_property
    def paths(self) -> list[str]:
        """The files and folders that the entry's prose or tags seem to name."""
        lines = (line for line in self._masked.split("\n") if not _PATTERN_LINE.match(line))
        words = " ".join(
            word
            for line in lines
            if "/" in line or _DOTTED.search(line)
            for word in line.split()
            if ("/" in word or "." in word[:-1]) and "://" not in word
        )
        names = (name.rstrip(".") for name in _CITATION.findall(words))
        pattern = r"/$|[^/][^/.]\.[a-zA-Z]\w{0,9}$|/.\.[a-z]+$"
        return list(dict.fromkeys(name for name in names if re.search(pattern, name)))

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


def entry_texts(text: str) -> Iterator[tuple[str, int, bool]]:
    """Yield each entry's text, its line, and whether it is only a digest."""
    line = 1
    for index, section in enumerate(markdown.sections(markdown.with_newline(text))):
        if index and section.startswith(markdown.DIGESTS_START):
            yield from _digests(section.partition(markdown.DIGESTS_END)[0], line)
        elif index and is_entry(section):
            yield markdown.split_gap(section)[0], line, False
        line += section.count("\n")


def parse_entries(kind: str, text: str) -> list[Entry]:
    """Return a file's entries in file order. Labels that other entries imply are not applied."""
    return [Entry(kind, body, line, digest=digest) for body, line, digest in entry_texts(text)]


def references(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each word after an arrow, and whether it can only be meant as a slug.

    Most arrows are just prose, so the others count only when such an entry exists.
    """
    if "→" not in text and "->" not in text:
        return
    masked = markdown.mask(text)
    for found in _REFERENCE.finditer(masked):
        bracketed, closed = bool(found[1]), found[3] is not None
        for slug in (found[2], *re.findall(SLUG, found[3] or "")):
            shaped = "-" in slug or (closed and slug.isalpha())
            other = "." in slug or slug[0].isupper() or masked.startswith("/", found.end())
            if shaped or bracketed:
                yield slug, bracketed and shaped and not other and slug not in ("slug", "slug-name")


def _reversed_slugs(masked: str) -> list[str]:
    return [
        slug
        for found in _REVERSAL.finditer(masked)
        if not _HEDGE.search(masked[max(0, found.start() - 30) : found.start()].replace("*", ""))
        for slug in re.findall(rf"{_ARROW}({SLUG})", found[1])
    ]


def _pattern(value: str) -> str:
    line = value.partition("\n")[0]
    if not line.startswith("`"):
        return line
    quoted = [found[0] for found in re.finditer(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", line)]
    return "|".join(markdown.values(",".join(quoted)))


def _digests(region: str, line: int) -> Iterator[tuple[str, int, bool]]:
    leads = [lead for lead in _DIGEST.finditer(region) if "-" in lead[1]]
    before, *pieces = markdown.cut(region, [lead.start() for lead in leads])
    line += before.count("\n")
    for lead, piece in zip(leads, pieces):
        body = markdown.split_gap(piece[len(lead[0]) :])[0].strip()
        yield f"## {lead[1]} {(lead[2] or '').strip()}\n\n{body}", line, True
        line += piece.count("\n")
