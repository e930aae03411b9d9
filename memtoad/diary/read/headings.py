"""Reading an entry's heading: `## slug (March 2026; superseded by other)`."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.diary.read.links import SLUG
from memtoad.text import markdown
from memtoad.text.dates import find_date
from memtoad.text.lines import one_line

_NAME_ENDS = re.compile(r"\(| [—–-] ")
# A label starts a part of the heading, so the same word inside a slug or a title is none.
_LABEL = r"(?i)(?:^-|[;,()—–\[]| -)[ *]*%s(?![\w-])"
_RETIRED = re.compile(_LABEL % "retired")
_SUPERSEDED = re.compile(_LABEL % "superseded" + rf"(?: by\W+({SLUG}))?")
_SUPERSEDES = re.compile(_LABEL % "supersedes" + "([^;)]*)")
_TITLE = re.compile(r"[—–-] ([^(]+)")
_DATE_ENDS = re.compile(r"(?i)[;)]|,? *\bsupersede|→")


class Heading(NamedTuple):
    """The parts of a heading. `Entry` explains them."""

    slug: str
    title: str
    date: str
    retired: str | None
    superseded: bool  # the label need not name a successor
    superseded_by: str | None
    supersedes: list[str]


def heading_parts(heading: str) -> tuple[str, str]:
    """Return a heading's name, and its date and labels."""
    line = one_line(markdown.unmarked(heading)).strip(" #")
    found = _NAME_ENDS.search(line)
    end = found.start() if found else len(line)
    return line[:end].strip(" \t`*[]"), line[end:].strip()


def read_heading(heading: str) -> Heading:
    """Take a heading apart."""
    name, labels = heading_parts(heading)
    retired = None
    if found := _RETIRED.search(labels):  # all that follows is its reason, whatever that says
        labels, retired = labels[: found.start()], labels[found.end() :].strip(" :)")
    title, labels = _split_title(labels)
    newer = _SUPERSEDED.search(labels)
    return Heading(
        slug=_slug_of(name),
        title=title,
        date=_DATE_ENDS.split(labels.lstrip("(—–- "))[0].strip(),
        retired=retired,
        superseded=newer is not None,
        superseded_by=newer[1] if newer else None,
        supersedes=_folded_slugs(labels),
    )


def _split_title(labels: str) -> tuple[str, str]:
    """Take `— DuckDB, not Postgres` off the front of the date and the labels."""
    found = _TITLE.match(labels)
    if not found or _SUPERSEDED.match(labels) or _SUPERSEDES.match(labels):
        return "", labels
    title = found[1].strip()
    date = find_date(title)
    if date and date[0] == title:
        return "", labels
    return title, labels[found.end() :]


def _slug_of(name: str) -> str:
    if re.fullmatch(SLUG, name):
        return name
    return "-".join(re.findall(r"\w+", name.lower()))


def _folded_slugs(labels: str) -> list[str]:
    found = _SUPERSEDES.search(labels)
    if not found:
        return []
    return [slug for slug in re.findall(SLUG, found[1]) if slug != "and"]
