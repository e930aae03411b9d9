"""When two texts count as the same one.

The ledger keeps hashes of these strings in users' clones, so their format must not change.
"""

from collections.abc import Sequence

from memtoad.diary.model import Entry
from memtoad.diary.write.identity import normalised
from memtoad.text.dates import Date
from memtoad_tools.importers.records import Record


def entry_identity(entry: Entry) -> str:
    """Two entries of a kind that state the same thing are one."""
    return f"{entry.kind}\n{normalised(entry.statement)}"


def version_identity(record: Record, entry: Entry) -> str:
    """Identify one wording of a record. Only a file or an entity keeps its place in a store."""
    owner = record.lasting_source if record.slug else record.entity
    return f"{owner}\n{entry_identity(entry)}\n{normalised(entry.why)}"


def open_item_identity(text: str) -> str:
    """An open item is only its text."""
    return f"open item\n{normalised(text)}"


def note_identity(text: str, tags: Sequence[str], day: Date) -> str:
    """The same words on another day, or about another entity, are another note."""
    distinct_tags = {normalised(tag) for tag in tags}
    return "\n".join(["note", day.iso(), normalised(text), *sorted(distinct_tags)])
