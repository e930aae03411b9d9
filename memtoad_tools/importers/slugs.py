"""Naming the entry that a record becomes."""

import re

from memtoad.diary.write import compose
from memtoad_tools.importers.records import Record

PROFILE = "project-profile"


def wanted_slug(record: Record) -> str:
    """Return a record's slug, free or not. A name that is already a slug stays whole."""
    slug = record.slug.lower().replace("_", "-")
    if len(slug) > 100 or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", slug):
        slug = compose.derive_slug(record.slug or record.text.partition("\n\n")[0]).casefold()
    # These are kept for the profile and for statuses, which `save` replaces without asking.
    return f"{slug}-entry" if slug == PROFILE or slug.endswith("-status") else slug
