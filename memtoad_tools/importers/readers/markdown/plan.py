"""A plan: which lines of which files are entries. It never carries an entry's text."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

import pydantic

from memtoad.errors import MemtoadError
from memtoad_tools.importers.records import PlannedKind, clear_date, refusal

Split = Literal["file", "sections", "items"]


def _ranges(written: object) -> list[range]:
    ranges = []
    for part in str(written).split(","):
        found = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:-\s*(\d{1,9})\s*)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise ValueError('write lines as "7", "7-12" or "3,7-12", counting up from 1')
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


def _date(written: str) -> str:
    if not clear_date(written):
        raise ValueError('write a date such as "2026-03-02" or "2026-03"')
    return written


@pydantic.with_config(extra="forbid")
@dataclass
class Excerpt:
    """The lines of one entry. What it does not say comes from what the author stated."""

    lines: Annotated[list[range], pydantic.PlainValidator(_ranges)]
    kind: PlannedKind | None = None
    slug: Annotated[str, pydantic.Field(pattern=r"^[^\W_]+(-[^\W_]+)*$", max_length=100)] = ""
    when: str = ""
    applies_to: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    date: Annotated[str, pydantic.AfterValidator(_date)] = ""
    why: Annotated[list[range], pydantic.PlainValidator(_ranges)] = field(default_factory=list)
    retired: str = ""


@pydantic.with_config(extra="forbid")
@dataclass
class FilePlan:
    """A file or a folder. Without `entries`, it takes the proposal."""

    path: str
    entries: list[Excerpt] | None = None
    split: Split | None = None
    kind: PlannedKind | None = None


def read_plan(data: bytes) -> list[FilePlan]:
    """Return a plan's files, or refuse it."""
    try:
        plan = pydantic.TypeAdapter(dict[Literal["files"], list[FilePlan]]).validate_json(data)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in first["loc"])
        raise bad_plan(place.lstrip("."), first["msg"].removeprefix("Value error, ")) from None
    if not plan.get("files"):
        raise bad_plan("files", "name at least one file")
    return plan["files"]


def bad_plan(place: str, problem: str) -> MemtoadError:
    """Refuse the whole plan."""
    shape = '{"files": [{"path": "LESSONS.md", "entries": [{"lines": "3-9", "slug": "a-claim"}]}]}'
    problem = f"The plan is wrong at {place or 'its top'}: {problem}"
    return refusal("bad_plan", problem, f"A plan reads {shape}.")
