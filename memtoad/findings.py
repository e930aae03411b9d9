"""What `check` and `doctor` report."""

from __future__ import annotations

from typing import Literal, NamedTuple

Level = Literal["error", "warning", "note"]


class Finding(NamedTuple):
    """One thing to fix. Only an `error` fails a check.

    `code` and `subject` are for programs, so that none has to take the message apart. The
    subject is the slug of the entry that is at fault, if one is.
    """

    level: Level
    code: str
    message: str
    file: str = ""
    line: int = 0
    subject: str = ""

    def __str__(self) -> str:
        verdict = f"{self.level}: {self.message}"
        file = self.file
        if not file.isprintable() or file.lstrip().startswith("::"):
            file = repr(file)  # or it could pass for another finding, or for a command to CI
        if self.line:
            return f"{file}:{self.line}: {verdict}"
        if file:
            return f"{file}: {verdict}"
        return verdict

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        return self._asdict()
