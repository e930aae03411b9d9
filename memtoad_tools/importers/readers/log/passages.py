"""A stretch of a file that is one entry, or that is none."""

from dataclasses import dataclass

from memtoad_tools.importers.readers.log.titles import Title


@dataclass(frozen=True)
class Passage:
    """A bullet has no heading. `topics` are the headings above it, outermost first."""

    line: int
    heading: str
    body: str
    topics: tuple[Title, ...] = ()
    skip_reason: str = ""
