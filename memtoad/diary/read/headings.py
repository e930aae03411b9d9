"""Reading an entry's heading: `## slug (March 2026; superseded by other)`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import MONTHS, find_date
from memtoad.text.lines import one_line

# What `save` writes, and nearly every heading is: `## money-in-cents (March 2026)`.
USUAL_HEADING = re.compile(
    rf"## ([a-z0-9]+(?:-[a-z0-9]+)*) \(((?:\d\d? )?(?:{'|'.join(MONTHS)}) \d{{4}})\)(?![^\r\n])"
)
_DASH_AFTER_DATE = re.compile(r"[^\n(]{0,40}\d\W{0,3} [—–-] .*")
_TITLE_WORDS = 8  # as many as a slug is given
_NAME_ENDS = re.compile(r"\(| [—–-] ")
# A label starts a part of the heading, so the same word inside a slug or a title is none.
_LABEL = r"(?i)(?:^-|[;,()—–\[]| -)[ *]*%s(?![\w-])"
# Nor is a verb with an object, as in "superseded our earlier pin". A label goes on with a date, a
# successor or a reason, if at all.
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|t)?" for month in MONTHS)
_CONNECTIVE = "by|in|on|as|at|since|after|because|when|with|for|due|per|see|early|late|mid|q\\d"
_NO_OBJECT = rf"(?=\s*(?:$|[^\w\s`\"']|\d|(?:{_MONTH}|{_CONNECTIVE})\b))"
# These three take long to compile, and the usual heading needs none of them.
_RETIRED = _LABEL % "retired" + _NO_OBJECT
_SUPERSEDED = _LABEL % "superseded" + _NO_OBJECT + rf"(?: by\W+({SLUG}))?"
_SUPERSEDES = _LABEL % "supersedes" + "([^;)]*)"
_ASIDE = re.compile(r"\([^()]*\)?")
_DATE_ENDS = re.compile(r"(?i)[;)]|,? *\bsupersede|→")


class Heading(NamedTuple):
    """The parts of a heading. `Entry` explains them."""

    slug: str
    date: str
    supersedes: list[str]
    title: str = ""
    retired: str | None = None
    superseded: bool = False  # the label need not name a successor
    superseded_by: str | None = None


def heading_parts(heading: str) -> tuple[str, str]:
    """Return a heading's name, and its title, date and labels."""
    line = one_line(markdown.unmarked(heading)).strip(" #")
    found = _NAME_ENDS.search(line)
    end = found.start() if found else len(line)
    return line[:end].strip(" \t`*[]"), line[end:].strip()


def shared_days(sections: Iterable[str]) -> set[str]:
    """Return the slugs that several headings such as `## 2026-03-02 - Title` would have."""
    headings = [found[0] for found in map(_DASH_AFTER_DATE.match, sections) if found]
    dated = [heading for heading in headings if find_date(heading_parts(heading)[0])]
    counts = Counter(read_heading(heading).slug for heading in dated)
    return {slug for slug, count in counts.items() if count > 1}


def read_heading(section: str, shared: Collection[str] = ()) -> Heading:
    """Take a section's first line apart. On a `shared` day, the title joins the slug."""
    if usual := USUAL_HEADING.match(section):
        return Heading(slug=usual[1], date=usual[2], supersedes=[])
    heading, _ = markdown.split_heading(section)
    name, labels = heading_parts(heading)
    retired = None
    if found := re.search(_RETIRED, labels):  # all that follows is its reason, whatever that says
        labels, retired = labels[: found.start()], labels[found.end() :].strip(" :)")
    newer = re.search(_SUPERSEDED, labels)
    title, dated = _split_title(labels[: newer.start()] if newer else labels)
    date = _DATE_ENDS.split(dated.lstrip("(—–- "))[0].strip()
    slug = _slug_of(name)
    if slug in shared:
        slug = "-".join([slug, *re.findall(r"\w+", title.lower())[:_TITLE_WORDS]])
    if not date and name[:1].isdigit() and (leading := find_date(name)):
        date = leading[0]  # `## 2026-03-02 - Title`
    return Heading(
        slug=slug,
        title=title or ("" if name == slug else name),
        date=date,
        retired=retired,
        superseded=newer is not None,
        superseded_by=newer[1] if newer else None,
        supersedes=_folded_slugs(labels),
    )


def _split_title(text: str) -> tuple[str, str]:
    """Take `— DuckDB, not Postgres` apart from the date, which may come before or after it."""
    leading = _ASIDE.match(text)
    before = leading[0] if leading else ""
    rest = text[len(before) :].strip()
    if not rest.startswith(("— ", "– ", "- ")) or re.match(_SUPERSEDES, rest):
        return "", text
    title, after = rest[len("- ") :], ""
    for aside in _ASIDE.finditer(title):
        if find_date(aside[0]) or "→" in aside[0] or re.search(_SUPERSEDES, aside[0]):
            title, after = title[: aside.start()], title[aside.start() :]
            break
    title = title.strip()
    date = find_date(title)
    if date and date[0] == title:
        return "", text
    return title, before or after


def _slug_of(name: str) -> str:
    if re.fullmatch(SLUG, name):
        return name
    return "-".join(re.findall(r"\w+", name.lower()))


def _folded_slugs(labels: str) -> list[str]:
    found = re.search(_SUPERSEDES, labels)
    if not found:
        return []
    slugs = []
    for item in re.split(r",| and ", found[1]):
        words = re.findall(SLUG, item)
        if len(words) > 1:  # in prose such as "our earlier pin", a plain word is no slug
            words = [word for word in words if "-" in word]
        slugs += words
    return slugs
