"""Reading one markdown file into records."""

from memtoad.diary.model import Kind
from memtoad_tools.importers.records import Record


def read_log(text: str, name: str, kind: Kind | None = None) -> list[Record]:
    """Return a record for each entry and each skipped part. `name` is the file's, for reports."""
    if not text.strip():
        return []
    return [Record(name, kind or "lesson", text)]
