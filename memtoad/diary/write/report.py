"""What a save did with each part of its batch."""

from __future__ import annotations

from typing import Literal, NamedTuple, get_args

from memtoad.findings import Finding
from memtoad.text.lines import one_line

Outcome = Literal["added", "updated", "skipped"]
_EXCERPT = 60  # characters, so that a result fits one line of a terminal


class Effect(NamedTuple):
    """`at` is the place in the batch, such as `lessons[2]`; `name` is a slug or a description."""

    at: str
    name: str
    outcome: Outcome
    reason: str


class Report:
    """The answer to a save, which the editors fill in as they go."""

    def __init__(self, *, dry_run: bool = False) -> None:
        self.results: list[Effect] = []
        self.warnings: list[Finding] = []
        self.diff = ""
        self.staged: list[str] = []
        self.waiting: list[str] = []  # the files that change once the batch is out of a sandbox
        self.dry_run = dry_run

    def record(self, at: str, name: str, outcome: Outcome, reason: str = "") -> None:
        """Note what became of one part of the batch."""
        self.results.append(Effect(at, name, outcome, reason))

    def warn(self, slug: str, code: str, remark: str) -> None:
        """Note something about an entry that does not stop the save."""
        self.warnings.append(Finding("warning", code, f"{slug} {remark}", subject=slug))

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        names: dict[str, list[str]] = {outcome: [] for outcome in get_args(Outcome)}
        for result in self.results:
            names[result.outcome].append(result.name)
        return {
            **names,
            "results": [result._asdict() for result in self.results],
            "warnings": [warning.message for warning in self.warnings],
            "diff": self.diff,
            "staged": self.staged,
            "dry_run": self.dry_run,
        }


def excerpt(text: str) -> str:
    """Return the start of a note or an open item, which has no slug to go by."""
    return one_line(text, _EXCERPT)
