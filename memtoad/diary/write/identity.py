"""What makes a text or an entry the same as one that is already recorded."""

from __future__ import annotations

import hashlib
import re
import unicodedata

from memtoad.text import markdown

STATUS_ENDING = "-status"
_NAME_LENGTH = 100  # with its endings, the slug stays within the 200 characters that a batch allows
_HASH_LENGTH = 4  # it only has to separate the few texts that share one slug
_OUR_REVERSAL = re.compile(r"This reverses \(→ \S+\)\.")


def normalised(text: str) -> str:
    """Reduce text to what makes it a repeat: case, spacing and a last full stop do not count."""
    # A save adds these two by itself, so the author's text comes without them.
    text = _OUR_REVERSAL.sub("", text.replace(markdown.ALLOW_SECRET, ""))
    words = unicodedata.normalize("NFC", text).casefold().split()
    return " ".join(words).rstrip(".")


def status_slug(entity: str) -> str:
    """Return the slug of an entity's status. Different names never share one."""
    name = entity.strip().casefold()
    slug = "-".join(re.findall(r"[^\W_]+", name))[:_NAME_LENGTH]
    if slug != name:  # `C++` and `C#` would both be `c`
        slug = f"{slug}-{short_hash(name)}".lstrip("-")
    return slug + STATUS_ENDING


def short_hash(text: str) -> str:
    """Return an ending for a slug that is the same in every clone."""
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_LENGTH]
