"""What a reader finds in a store, and what became of it."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from memtoad.diary.model import Entry
from memtoad.errors import MemtoadError
from memtoad.text.dates import UNDATED, Date, read_date

PlannedKind = Literal["decision", "lesson", "note", "open item", "state", "profile"]
RecordKind = Literal[PlannedKind, "fact", "status", "unknown"]
RecordOutcome = Literal["added", "updated", "already_there", "skipped"]
RECORD_OUTCOMES: tuple[RecordOutcome, ...] = get_args(RecordOutcome)
SESSION_KINDS = ("state", "note", "open item")
PROFILE_SLUG = "project-profile"
# The tags of a decision that has not been taken yet.
PENDING_TAGS = ("proposed", "draft", "pending", "on-hold", "unknown-status")


@dataclass(eq=False)  # two records that say the same are still two, and each is accounted for
class Record:
    """One thing that another tool remembered. `source` tells the user where it is in the store."""

    # From the reader.
    source: str
    kind: RecordKind = "unknown"
    text: str = ""
    why: str = ""
    date: str = ""  # as the store writes it, since one that is not clear is kept as text
    store_day: Date = UNDATED  # when the store was last written; it stands in for a missing date
    tags: list[str] = field(default_factory=list)
    when: str = ""
    applies_to: list[str] = field(default_factory=list)
    branch: str = ""
    entity: str = ""
    slug: str = ""  # the slug to use if it is free
    address: str = ""  # what a later import knows it by, if its `source` can move, as a line does
    origin: str = ""  # a last line that identifies the entry even after either side was edited
    successor: "Record | None" = None
    retired: str = ""  # why it stopped applying, if it has no successor
    ended: Date = UNDATED  # when it was retired
    is_whole: bool = False  # its store sets its bounds, whereas markdown can be cut in many ways
    original: Entry | None = None  # in another diary, with the guards, pin and labels it has there
    neighbours: "dict[str, Record]" = field(default_factory=dict, repr=False)  # there, by key

    # For the report.
    outcome: RecordOutcome | None = None
    name: str = ""  # its slug in the diary, or the first words of a note
    remarks: list[str] = field(default_factory=list)

    @property
    def day(self) -> Date:
        """The record's own date, if that is clear."""
        return clear_date(self.date)

    def settle(self, outcome: RecordOutcome, remark: str = "") -> None:
        """Say what became of the record."""
        self.outcome = outcome
        if remark:
            self.remarks.append(remark)


def clear_date(text: str) -> Date:
    """Read a date whose month is certain. 01/02/2026 could be in either, and is never guessed."""
    day = read_date(text)
    return day if day.month else UNDATED


def break_circles(records: list[Record]) -> None:
    """Where records supersede each other in a circle, keep the latest in force."""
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
            latest.successor, latest.retired = None, ""
            latest.remarks.append("it is superseded in a circle, and as the latest stays in force")


def skipped(source: str, reason: str) -> Record:
    """Return a record that is only there to be accounted for."""
    return Record(source, outcome="skipped", remarks=[reason])


def refusal(code: str, problem: str, advice: str = "") -> MemtoadError:
    """Explain why a whole store cannot be imported."""
    return MemtoadError(code, f"{problem.rstrip('.')}. Nothing was imported. {advice}".strip())
