"""A stretch of a file that is one entry, or that is none."""

from dataclasses import dataclass

from memtoad_tools.importers.readers.log.titles import Title

Topics = tuple[Title, ...]  # the headings above a passage, outermost first


@dataclass(frozen=True)
class Passage:
    """A bullet has no heading."""

    line: int
    heading: str
    body: str
    topics: Topics = ()
    skip_reason: str = ""
