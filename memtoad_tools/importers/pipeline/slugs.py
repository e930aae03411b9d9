"""Naming the entry that a record becomes."""

import re

from memtoad.diary.slugs import derive_slug, plain_words, says_little
from memtoad.text.words import STOPWORDS
from memtoad_tools.importers.records import PROFILE_SLUG, Record

_PLAIN_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LONGEST_NAME = 100  # a longer one is a sentence, and is shortened like any other
# A second import finds a record's entry by its name, so these must not change.
_NAME_WORDS = 6
_NAME_LENGTH = 60
_NEGATIONS = {"no", "not", "never", "dont"}


def named_slug(record: Record) -> str:
    """Return a record's own name as a slug, if it has one. One that is a slug stays whole."""
    if not record.slug:
        return ""
    slug = record.slug.lower().replace("_", "-")
    if len(slug) > _LONGEST_NAME or not _PLAIN_SLUG.fullmatch(slug):
        words = plain_words(record.slug)
        telling = [word for word in words if word not in STOPWORDS or word in _NEGATIONS]
        slug = "-".join((telling or words)[:_NAME_WORDS])[:_NAME_LENGTH].strip("-") or "entry"
    return _unreserved(slug)


def wanted_slug(record: Record) -> str:
    """Return a record's slug, free or not: its name, or a claim where that says little."""
    name = named_slug(record)
    if not says_little(name):
        return name
    claim = derive_slug(record.slug)  # "Use Postgres" is one, though only `postgres` is its name
    if not says_little(claim):
        return _unreserved(claim)
    prose = record.text.removesuffix(record.origin)
    for paragraph in prose.split("\n\n"):
        if paragraph.startswith(("Status:", "Date:")):
            break  # the record's details follow its text
        claim = derive_slug(paragraph)
        if says_little(claim) or STOPWORDS.issuperset(claim.split("-")):
            continue
        if record.origin and not claim.startswith(name):  # the name outlasts edits to the file
            claim = f"{name}-{claim}"
        return _unreserved(claim)
    return name or _unreserved(derive_slug(prose))


def _unreserved(slug: str) -> str:
    # These are kept for the profile and for statuses, which `save` replaces without asking.
    if slug == PROFILE_SLUG or slug.endswith("-status"):
        return f"{slug}-entry"
    return slug
