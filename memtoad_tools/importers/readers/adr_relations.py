"""Reading which other ADRs a sentence replaces, or is replaced by, and whether wholly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from memtoad.text.lines import cut
from memtoad_tools.importers.readers.adr_text import leading_number
from memtoad_tools.importers.readers.status_words import SUPERSEDED_ABROAD

Key = str | int  # an ADR goes by its file name, its title and its number

_PARTLY = r"partly|partially|in parts?|teilweise|parcialmente|partiellement|parzialmente|частично"
_VERB = re.compile(
    rf"(?:(?P<partly>{_PARTLY})[ -]|(?P<denied>not ))?(?:"
    # A few words may come between, as in `Superseded on 2026-03-01 by`.
    r"(?P<newer>(?:super[sc]eded|replaced)[*_]*(?: [^\n\[]{0,30}?)?[ -]by\b"
    rf"|(?:{SUPERSEDED_ABROAD})(?: (?:durch|von|par|por|pel[oa]|da|door|przez)\b|(?<=[а-я])))"
    r"|(?P<older>super[sc]edes|replaces|ersetzt|remplace\b|reemplaza\b|substitui\b|sostituisce)"
    r"|(?P<amended>amended[ -]by)|(?P<amends>amends)"
    # These replace nothing. They are found so that their targets do not go to the verb before.
    r"|amended|clarifie[sd]|refine[sd]|extend(?:s|ed)|relate[sd]|builds on|see also)",
    re.I,
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\](?:\([^()]*\))?")
_TARGET = re.compile(
    r"\[(?P<label>[^\[\]]*)\](?:\((?P<link>[^()]*)\))?"  # [2. Title](0002-title.md)
    r"|(?P<file>(?<![\w.-])[\w.-]+\.md)\b"  # 0002-title.md
    r"|(?:\badr[ _#-]*|^\W*|(?:,|\band) #?)(?P<number>\d{1,9})\b"  # ADR-2, or 2, 3 and 4
    r"(?![./-]\d|-[\w-]+\.md)",  # but not the start of a date or of a file name
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=\D\.)\s+(?=[A-Z])")
_LIMITED = re.compile(
    rf"\b(?:{_PARTLY}|only\b(?!-)|except\b|parts? of|section)|decision #?\d|部分|一部"
    r"|\b(?:the rest|others?)\b.{0,30}\b(?:stand|remain)",
    re.I,
)
# Any other word between "supersedes" and a record names the part of it that is meant.
_FILLER = re.compile(
    r"\b(?:the|our|this|both|all|decisions?|records?|adrs?|in|of|and|earlier|previous|original|old"
    r"|entirely|fully|completely|[oa]|el|la|le|die|das|den)\b|[\W\d_]",
    re.I,
)


@dataclass(frozen=True)
class Relation:
    """A record names another, which may go by any of `keys`."""

    keys: list[Key]
    other_is_newer: bool
    is_partial: bool


def relations(line: str) -> Iterator[Relation]:
    """Yield each replacement that a line states."""
    # A link's label is a title, which may hold any of the verbs. No verb reaches across a `[`.
    verbs = list(_VERB.finditer(_without_links(line)))
    clauses = cut(line, [verb.start() for verb in verbs])[1:]
    for verb, clause in zip(verbs, clauses, strict=True):
        other_is_newer = bool(verb["newer"] or verb["amended"])
        if verb["denied"] or not (other_is_newer or verb["older"] or verb["amends"]):
            continue
        rest = clause[len(verb[0]) :]
        if end := _SENTENCE_END.search(_without_links(rest)):
            rest = rest[: end.start()]
        targets = list(_TARGET.finditer(rest))
        is_partial = bool(verb["amended"] or verb["amends"]) or is_limited(verb[0] + rest)
        if targets and verb["older"] and _names_a_part(rest, targets[0]):
            is_partial = True
        for target in targets:
            yield Relation(_keys(target), other_is_newer, is_partial)


def is_limited(line: str) -> bool:
    """Say whether a status speaks of only a part of its record."""
    first_sentence = _SENTENCE_END.split(_without_links(line))[0]
    return bool(_LIMITED.search(first_sentence))


def _names_a_part(text: str, target: re.Match[str]) -> bool:
    """As in `the retention period of ADR-1`, and in `ADR-1's retention period`."""
    words_before = _FILLER.sub("", text[: target.start()])
    return bool(words_before) or text.startswith(("'s", "’s"), target.end())


def _without_links(line: str) -> str:
    return _MARKDOWN_LINK.sub(lambda link: "[" * len(link[0]), line)


def _keys(target: re.Match[str]) -> list[Key]:
    """Return what a target may go by, the surest first."""
    file = file_key(target["link"] or target["file"] or "")
    label = target["label"] or target["number"] or ""
    keys: list[Key] = [name.casefold() for name in (file, label) if name]
    for name in (file, label):
        number = leading_number(name)
        if number is not None:
            keys.append(number)
    return keys


def file_key(link: str) -> str:
    """Return the key of the record that a link leads to."""
    without_anchor = link.partition("#")[0]
    path = unquote(without_anchor).strip("<> ")
    return path.rpartition("/")[2].casefold()
