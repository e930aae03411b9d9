"""What an entry cites that the project has lost, and how that is worded."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

CitedKind = Literal["file", "identifier"]  # a folder counts as a file

_WORDED = 3  # enough to see what has moved


class Gone(NamedTuple):
    """Something that existed when an entry cited it, and does not exist today."""

    cited: str
    kind: CitedKind
    renamed_to: str | None = None

    def describe(self) -> str:
        """Say what became of it, as a clause."""
        if self.renamed_to:
            return f"`{self.cited}` was renamed to `{self.renamed_to}`"
        if self.kind == "identifier":
            return f"`{self.cited}` is no longer in the code"
        return f"`{self.cited}` no longer exists"

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        return self._asdict()


def describe_all(gone: Sequence[Gone]) -> str:
    """Say all that an entry has lost."""
    return "; ".join(one.describe() for one in gone)


def caution(gone: Sequence[Gone]) -> str:
    """Return the short mark that goes with an entry wherever it is read."""
    losses = describe_all(gone[:_WORDED])
    if len(gone) > _WORDED:
        losses += f"; and {len(gone) - _WORDED} more"
    return f"May be stale: {losses}. Check the code before you rely on this entry."
