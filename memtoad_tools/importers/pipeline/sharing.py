"""What sets another diary's entries apart from other records: slugs that others refer to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from memtoad.diary.model import Entry
from memtoad.diary.read.links import SLUG
from memtoad.diary.write.identity import normalised
from memtoad.text import markdown
from memtoad.text.words import STOPWORDS, words
from memtoad_tools.folds import folded_into
from memtoad_tools.importers.pipeline.preparation import fields_of
from memtoad_tools.importers.records import Record

_ARROW = r"(?:→|->)\s*"
# One slug after an arrow, or a list of them up to a closing bracket.
_REFERENCE = re.compile(rf"{_ARROW}[`*]*{SLUG}(?:(?:[`*]*,\s*(?:→\s*)?`?{SLUG})+(?=[`*]*\)))?")


def copy_of(source: Entry, known: Mapping[str, Entry]) -> Entry | None:
    """Tell an edited copy from another rule under the same slug, where no ledger knows."""
    slugs = list(_slugs_given(source, known))
    # An unchanged copy comes before a rule that only resembles it.
    slugs.sort(key=lambda slug: known[slug].statement != source.statement)
    for slug in slugs:
        if slug in folded_into(known[slug]) or _is_version_of(source, known[slug]):
            return known[slug]
    return None


def _slugs_given(source: Entry, known: Mapping[str, Entry]) -> Iterator[str]:
    renamed_from = [slug for slug in source.supersedes if slug not in folded_into(source)]
    for slug in map(str.casefold, (source.slug, *renamed_from)):
        for number in count(1):
            numbered = f"{slug}-{number}" if number > 1 else slug
            if numbered not in known:
                break
            yield numbered


def _is_version_of(source: Entry, old: Entry) -> bool:
    if normalised(source.statement) == normalised(old.statement):
        return True
    if source.day and source.day != old.day:
        return False
    if source.why and normalised(source.why) == normalised(old.why):
        return True
    texts = [f"{entry.statement} {entry.why} {entry.when}" for entry in (source, old)]
    theirs, ours = [set(words(text)) - STOPWORDS for text in texts]
    return 2 * len(theirs & ours) > min(len(theirs), len(ours))


def content(entry: Entry) -> list[object]:
    """Whether a reference kept its arrow depends on the tags that were asked for at the time."""
    prose = [re.sub(rf"{_ARROW}|[,;`]", "", text) for text in (entry.statement, entry.why)]
    return [*map(normalised, prose), *fields_of(entry)]


def relinked(record: Record, here: Mapping[Record, Entry]) -> Record:
    """Point references at the slugs here. One to an entry that does not come loses its arrow.

    Left as it is, it would dangle, or reverse an unrelated entry that has the same slug.
    """
    if not record.original:
        return record
    reverses = record.original.reverses

    def target(slug: str) -> str | None:
        cited = record.neighbours.get(slug.casefold())
        if cited is None:  # most arrows are prose
            return None if slug in reverses else slug
        if cited not in here:
            return None
        return slug if here[cited].key == slug.casefold() else here[cited].slug

    def rewritten(text: str) -> str:
        for found in reversed(list(_REFERENCE.finditer(markdown.mask(text)))):
            slugs = re.findall(SLUG, found[0])
            if list(map(target, slugs)) != slugs:
                opening = "`" if found[0].count("`") % 2 else ""  # the closing one follows
                parts = [f"→ {target(slug)}" if target(slug) else slug for slug in slugs]
                parts[-1] = re.sub(r"\S+$", rf"{opening}\g<0>", parts[-1])
                text = text[: found.start()] + "; ".join(parts) + text[found.end() :]
        return text

    return replace(record, text=rewritten(record.text), why=rewritten(record.why))
