"""What a reader finds in a store, and what became of it."""

from dataclasses import dataclass, field
from typing import Literal

from memtoad.errors import MemtoadError

Kind = Literal["decision", "lesson", "note", "open item", "fact", "status", "profile", "unknown"]
Outcome = Literal["added", "updated", "already_there", "skipped"]
OUTCOMES: tuple[Outcome, ...] = ("added", "updated", "already_there", "skipped")
PENDING_TAGS = ("proposed", "draft")


@dataclass(eq=False)
class Record:
    """One thing that another tool remembered. `source` tells the user where it is in the store."""

    source: str
    kind: Kind = "unknown"
    text: str = ""
    why: str = ""
    date: str = ""
    tags: list[str] = field(default_factory=list)
    branch: str = ""
    entity: str = ""
    # When the store was last written, for a record that has no date of its own.
    store_date: str = ""
    # The slug to use if it is free.
    slug: str = ""
    # A last line of the text that identifies the entry even after either side was edited.
    origin: str = ""
    successor: "Record | None" = None
    retired: str = ""

    outcome: Outcome | None = None
    name: str = ""
    remarks: list[str] = field(default_factory=list)

    def settle(self, outcome: Outcome, remark: str = "") -> "Record":
        """Say what became of the record."""
        self.outcome = outcome
        if remark:
            self.remarks.append(remark)
        return self


def skipped(source: str, reason: str) -> Record:
    """Return a record that is only there to be accounted for."""
    return Record(source).settle("skipped", reason)


def refusal(code: str, problem: str, advice: str) -> MemtoadError:
    """Explain why a whole store cannot be imported."""
    return MemtoadError(code, f"{problem.rstrip('.')}. Nothing was imported. {advice}".strip())
