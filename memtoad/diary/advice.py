"""What makes an entry of little use. `save` warns of it as it writes, and `check` ever after."""

from __future__ import annotations

from memtoad.diary.model import Entry
from memtoad.diary.slugs import says_little
from memtoad.findings import Finding

_VAGUE_SHOWN = 3  # a diary that numbers its entries would otherwise get a warning for each
_RENAME = 'Save {"amend": [{"slug": "%s", "rename": "a-short-claim"}]}; references keep working.'


def warning(entry: Entry, code: str, message: str) -> Finding:
    """Return a warning at an entry's heading. The message follows the slug."""
    return Finding("warning", code, f"{entry.slug} {message}", entry.file, entry.line, entry.slug)


def needs_why(entry: Entry) -> bool:
    """Facts, statuses, the profile, digests and history are complete without a reason."""
    if entry.digest or entry.key == "project-profile":
        return False
    if "fact" in entry.tags or "status" in entry.tags:
        return False
    return entry.is_active and not entry.why


def vague_slugs(entries: list[Entry]) -> list[Finding]:
    """Warn of the entries that a model, which chooses by name, has no reason to open."""
    vague = [entry for entry in entries if _is_vague(entry)]
    if len(vague) <= _VAGUE_SHOWN:
        problem = "is a slug that says little, and agents choose entries by their slugs."
        return [
            warning(entry, "vague_slug", f"{problem} {_RENAME % entry.slug}") for entry in vague
        ]
    first = vague[0]
    problem = f"and {len(vague) - 1} more slugs say little, and agents choose entries by them."
    return [warning(first, "vague_slug", f"{problem} {_RENAME % first.slug}")]


def _is_vague(entry: Entry) -> bool:
    if entry.digest or "status" in entry.tags:  # neither can do with another slug
        return False
    return entry.is_active and entry.heading_name == entry.slug and says_little(entry.slug)
