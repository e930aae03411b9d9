"""Making sure that a chain of successors ends in a record that holds."""

from memtoad.text.dates import read_date
from memtoad_tools.importers.records import Record


def break_circles(records: list[Record]) -> set[Record]:
    """Where records supersede each other in a circle, keep the latest in force. Return those."""
    kept = set()
    seen: set[Record] = set()
    for start in records:
        trail = []
        record: Record | None = start
        while record and record not in seen:
            seen.add(record)
            trail.append(record)
            record = record.successor
        if record and record in trail:  # and not in an earlier trail, which is sound already
            circle = trail[trail.index(record) :]
            latest = max(circle, key=lambda member: (read_date(member.date), member.source))
            latest.successor = None
            latest.remarks.append(
                "its supersession runs in a circle, so as the latest it stays in force"
            )
            kept.add(latest)
    return kept
