"""What a save did with each part of its batch."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """`at` is the place in the batch, such as `lessons[2]`; `name` is a slug or a description."""

    at: str
    name: str
    outcome: str
    reason: str = ""


@dataclass
class Report:
    """The answer to a save."""

    results: list[Outcome] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    diff: str = ""
    dry_run: bool = False

    def record(self, at: str, name: str, outcome: str, reason: str = "") -> None:
        """Note that something was `added`, `updated` or `skipped`."""
        self.results.append(Outcome(at, name, outcome, reason))

    def data(self) -> dict[str, Any]:
        """Return the published JSON form."""
        names = {
            outcome: [result.name for result in self.results if result.outcome == outcome]
            for outcome in ("added", "updated", "skipped")
        }
        return {**names, **asdict(self)}
