"""Naming the entry that a record becomes."""

import re

from memtoad.diary.write import compose
from memtoad_tools.importers.records import Record

PROFILE_SLUG = "project-profile"
_PLAIN_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LONGEST_NAME = 100  # a longer one is a sentence, and is shortened like any other


def wanted_slug(record: Record) -> str:
    """Return a record's slug, free or not. A name that is already a slug stays whole."""
    slug = record.slug.lower().replace("_", "-")
    if len(slug) > _LONGEST_NAME or not _PLAIN_SLUG.fullmatch(slug):
        first_paragraph = record.text.partition("\n\n")[0]
        slug = compose.derive_slug(record.slug or first_paragraph).casefold()
    # These are kept for the profile and for statuses, which `save` replaces without asking.
    if slug == PROFILE_SLUG or slug.endswith("-status"):
        return f"{slug}-entry"
    return slug
