"""What prose points at: other entries, and files. These take masked text, unless they say not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.text import markdown

SLUG = r"[^\W_](?:[\w.-]*\w)?"
_ARROW = r"(?:→|->)\s*[`*]*"
_MORE_SLUGS = rf"(?:[`*]*,\s*(?:→\s*)?`?{SLUG})" + "{0,20}"
_REFERENCE = re.compile(rf"(\(\s*)?{_ARROW}({SLUG})({_MORE_SLUGS}(?=[`*]*\)))?")
_REVERSAL = re.compile(
    rf"\b(?:supersedes|reverses)[*:\s`]*((?:\(?{_ARROW}{SLUG}[`*]*\)?(?:,|\s|and)*)+)", re.I
)
# Only the entry itself may be the subject: "any move to Redis reverses (→ x)" reverses nothing.
_ITSELF = re.compile(
    r"(?:\A|\n\n|\n[-*>]|[.!?:;(—])\W*(?:(?:and|so) )?$"
    r"|\b(?:this|it)(?: decision| entry| lesson| rule| change| one)?"
    r"(?: now| also| explicitly| deliberately| therefore| fully)? $",
    re.I,
)
_IN_PART = re.compile(r"\W*(?:only|in part|partly|partially)\b", re.I)
_SUPERSEDED = re.compile(
    r"(?:^|[.!] )[*_> (]*(?:status\W+|(?:this|it)(?: \w+)? (?:is|was|has been) )?(?:now )?"
    rf"superseded by[*:\s]*\(?{_ARROW}({SLUG})",
    re.I | re.M,
)
_PATTERN_LINE = re.compile(r"\W*(?:applies to|forbid)\b", re.I)
_DOTTED = re.compile(r"\.\w")
_CITATION = re.compile(r"(?<![\w/.:~@$<>*{}-])(?:\.\.?/)*(\.?[\w@-][\w@.-]*(?:/[\w@.\[\]-]+)*/?)")
_FILE_OR_FOLDER = re.compile(r"/$|[^/][^/.]\.[a-zA-Z]\w{0,9}$|/.\.[a-z]+$")
_QUOTED_PATH = re.compile(r"`(?:\./)?(\.?\w[\w.-]*(?:/[\w.@()\[\]-]+)+|\.\w[\w.-]+|[A-Z]\w+file)`")


class Reference(NamedTuple):
    """A word after an arrow. It is `certain` when it can only be meant as a slug."""

    slug: str
    certain: bool


def references(text: str) -> Iterator[Reference]:
    """Yield each word after an arrow in any text, and whether it can only be meant as a slug.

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
                yield Reference(
                    slug, bracketed and shaped and not other and slug not in ("slug", "slug-name")
                )


def reversed_slugs(masked: str) -> list[str]:
    """Return the entries that an entry says it reverses."""
    slugs = []
    for found in _REVERSAL.finditer(masked) if "→" in masked or "->" in masked else ():
        start = max(0, found.start() - 60)
        before = "x" * bool(start) + masked[start : found.start()]
        opens_line = found[0][0].isupper() and before.endswith("\n")
        before = re.sub(r"(?<=\w)\n(?=\w|\Z)", " ", before)
        if (opens_line or _ITSELF.search(before)) and not _IN_PART.match(masked, found.end()):
            slugs += re.findall(rf"{_ARROW}({SLUG})", found[1])
    return slugs


def successor(masked: str) -> str | None:
    """Return the entry that an entry says it was superseded by."""
    found = _SUPERSEDED.search(masked) if "superseded" in masked.lower() else None
    return found[1] if found else None


def cited_files(text: str) -> list[str]:
    """Return the files and folders that prose seems to name."""
    lines = [line for line in markdown.mask(text).split("\n") if not _PATTERN_LINE.match(line)]
    words = " ".join(
        word
        for line in lines
        if "/" in line or _DOTTED.search(line)
        for word in line.split()
        if ("/" in word or "." in word[:-1]) and "://" not in word
    )
    names = filter(_FILE_OR_FOLDER.search, (name.rstrip(".") for name in _CITATION.findall(words)))
    return list(dict.fromkeys([*names, *_QUOTED_PATH.findall("\n".join(lines))]))
