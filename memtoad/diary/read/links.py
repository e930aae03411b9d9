"""What prose points at: other entries, and files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.text import markdown

SLUG = r"[^\W_](?:[\w.-]*\w)?"
_ARROW = r"(?:→|->)\s*[`*]*"
_MORE_SLUGS = rf"(?:[`*]*,\s*(?:→\s*)?`?{SLUG}){{0,20}}"
# `→ a-slug`, or a list in brackets: `(→ a-slug, other-slug)`.
_REFERENCE = re.compile(
    rf"(?P<bracket>\(\s*)?{_ARROW}(?P<slug>{SLUG})(?P<more>{_MORE_SLUGS}(?=[`*]*\)))?"
)
_EXAMPLE_SLUGS = ("slug", "slug-name")  # preambles explain the notation with these

_REVERSAL = re.compile(
    rf"\b(?:supersedes|reverses)[*:\s`]*((?:\(?{_ARROW}{SLUG}[`*]*\)?(?:,|\s|and)*)+)", re.I
)
_SENTENCE_START = r"(?:\A|\n\n|\n[-*>]|[.!?:;(—])\W*(?:(?:and|so) )?$"
_THIS_ENTRY = (
    r"\b(?:this|it)(?: decision| entry| lesson| rule| change| one)?"
    r"(?: now| also| explicitly| deliberately| therefore| fully)? $"
)
_SUBJECT_LENGTH = 60  # enough for the longest `_THIS_ENTRY`
_IN_PART = re.compile(r"\W*(?:only|in part|partly|partially)\b", re.I)
_SUPERSEDED = re.compile(
    r"(?:^|[.!] )[*_> (]*(?:status\W+|(?:this|it)(?: \w+)? (?:is|was|has been) )?(?:now )?"
    rf"superseded by[*:\s]*\(?{_ARROW}({SLUG})",
    re.I | re.M,
)

_PATTERN_LINE = re.compile(r"\W*(?:applies to|forbid)\b", re.I)
_EXTENSION = re.compile(r"\.\w")
# A run of path characters that does not continue an address, a variable or a glob.
_PATH = re.compile(r"(?<![\w/.:~@$<>*{}-])(?:\.\.?/)*(\.?[\w@-][\w@.-]*(?:/[\w@.\[\]-]+)*/?)")
_FILE_OR_FOLDER = re.compile(r"/$|[^/][^/.]\.[a-zA-Z]\w{0,9}$|/.\.[a-z]+$")  # but not `e.g`
# In backticks, a path needs no extension: `bin/deploy`, `.env` and `Dockerfile`.
_QUOTED_PATH = re.compile(r"`(?:\./)?(\.?\w[\w.-]*(?:/[\w.@()\[\]-]+)+|\.\w[\w.-]+|[A-Z]\w+file)`")
_WILD_PART = r"[^/]*[*?{]"
# Not a part of a path or a file's name, nor the start or end of a name, as in `test_*`.
_IDENTIFIER = r"(?<![\w/*-])[A-Za-z_]\w{5,}(?![\w/*-]|\.[a-z]{1,4}\b(?!\())"
_JOINED_WORDS = r"[^\W_]_+[^\W_]|[a-z][A-Z]"


class Reference(NamedTuple):
    """A word after an arrow. Most arrows are just prose, so few are `certain` to mean an entry."""

    slug: str
    certain: bool


def references(text: str) -> Iterator[Reference]:
    """Yield each word after an arrow that could be a slug."""
    if not _has_arrow(text):
        return
    masked = markdown.mask(text)
    for found in _REFERENCE.finditer(masked):
        closed = found["more"] is not None
        starts_path = masked.startswith("/", found.end())
        for slug in (found["slug"], *re.findall(SLUG, found["more"] or "")):
            looks_like_slug = "-" in slug or (closed and slug.isalpha())
            if found["bracket"]:
                certain = looks_like_slug and not starts_path and not _is_other_name(slug)
                yield Reference(slug, certain)
            elif looks_like_slug:
                yield Reference(slug, certain=False)


def _has_arrow(text: str) -> bool:
    return "→" in text or "->" in text


def _is_other_name(word: str) -> bool:
    """Tell a file or an id, such as `ADR-0006`, from a slug."""
    return "." in word or word[0].isupper() or word in _EXAMPLE_SLUGS


def reversed_slugs(masked: str) -> list[str]:
    """Return the entries that an entry says it reverses."""
    if not _has_arrow(masked):
        return []
    slugs = []
    for found in _REVERSAL.finditer(masked):
        if _entry_is_subject(masked, found.start()) and not _IN_PART.match(masked, found.end()):
            slugs += re.findall(rf"{_ARROW}({SLUG})", found[1])
    return slugs


def _entry_is_subject(masked: str, verb: int) -> bool:
    """The sentence "any move to Redis reverses (→ x)" reverses nothing."""
    before = masked[max(0, verb - _SUBJECT_LENGTH) : verb]
    if masked[verb].isupper() and before.endswith("\n"):
        return True
    if verb > _SUBJECT_LENGTH:
        before = f"x{before}"  # the cut is not the start of a sentence
    unwrapped = re.sub(r"(?<=\w)\n(?=\w|\Z)", " ", before)
    return bool(re.search(f"{_SENTENCE_START}|{_THIS_ENTRY}", unwrapped, re.I))


def successor(masked: str) -> str | None:
    """Return the entry that an entry says it was superseded by."""
    if not _has_arrow(masked):
        return None
    found = _SUPERSEDED.search(masked)
    return found[1] if found else None


def cited_files(text: str) -> list[str]:
    """Return the files and folders that prose seems to name."""
    bare: list[str] = []
    quoted: list[str] = []
    for line in markdown.mask(text).split("\n"):
        if _PATTERN_LINE.match(line):
            continue
        quoted += _QUOTED_PATH.findall(line)
        if "/" in line or _EXTENSION.search(line):  # most lines need no closer look
            bare += _bare_paths(line)
    return list(dict.fromkeys(bare + quoted))


def _bare_paths(line: str) -> Iterator[str]:
    for word in line.split():
        if "://" in word or not ("/" in word or "." in word[:-1]):
            continue
        for found in _PATH.findall(word):
            path = found.rstrip(".")
            if _FILE_OR_FOLDER.search(path):
                yield path


def fixed_starts(globs: list[str]) -> list[str]:
    """Return the file or folder that each pattern starts with, if it starts with one."""
    starts = []
    for glob in globs:
        if not glob.startswith("!"):
            relative = glob.removeprefix("./").lstrip("/")
            starts.append(re.split(_WILD_PART, relative)[0])
    return [start for start in starts if start]


def cited_identifiers(text: str) -> list[str]:
    """Return the names in backticks that no ordinary word could be mistaken for."""
    names = []
    for line in markdown.mask(text).split("\n"):
        if "`" in line and not _PATTERN_LINE.match(line):
            for span in line.split("`")[1::2]:
                names += re.findall(_IDENTIFIER, span)
    return [name for name in dict.fromkeys(names) if re.search(_JOINED_WORDS, name)]
