"""The ids by which the page links to entries."""

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary

_PREFIX = "entry-"  # none of the page's own ids starts so, whatever an entry is called


def anchor(diary: Diary, entry: Entry) -> str:
    """Return an entry's id. A second entry with the same slug gets one that no slug can have."""
    if diary.by_key[entry.key] is entry:
        return _PREFIX + entry.slug.lower()
    return f"{_PREFIX}{entry.key}~{entry.kind}-{entry.line}"


def former_anchors(diary: Diary, entry: Entry) -> list[str]:
    """Return ids for an entry's old slugs, so that a link from outside survives a rename."""
    slugs = {slug.casefold(): slug for slug in entry.supersedes}
    own = [key for key in slugs if key != entry.key and diary.by_key[key] is entry]
    return [_PREFIX + slugs[key].lower() for key in own]
