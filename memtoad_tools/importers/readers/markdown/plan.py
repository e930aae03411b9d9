"""A plan: which lines of which files are entries. It never carries an entry's text."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, PlainValidator, TypeAdapter, ValidationError, with_config

from memtoad.errors import MemtoadError
from memtoad_tools.importers.records import RecordKind, clear_date, refusal

Split = Literal["file", "sections", "items"]
_RANGE = re.compile(r"\s*([1-9]\d{0,8})\s*(?:-\s*(\d{1,9})\s*)?")


def _ranges(written: object) -> list[range]:
    ranges = []
    for part in str(written).split(","):
        found = _RANGE.fullmatch(part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise ValueError('write lines as "7", "7-12" or "3,7-12", counting up from 1')
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


def _kind(written: object) -> object:
    if written not in ("decision", "lesson", "note", "open item", None):
        raise ValueError('write "decision", "lesson", "note" or "open item"')
    return written


def _slug(written: str) -> str:
    if len(written) > 100 or not re.fullmatch(r"[^\W_]+(?:-[^\W_]+)*", written):
        raise ValueError('write a few words joined by hyphens, such as "round-tax-once"')
    return written


def _date(written: str) -> str:
    if not clear_date(written):
        raise ValueError('write a date such as "2026-03-02" or "2026-03"')
    return written


Lines = Annotated[list[range], PlainValidator(_ranges)]
PlannedKind = Annotated[RecordKind | None, PlainValidator(_kind)]


@with_config(extra="forbid")
@dataclass
class Excerpt:
    """The lines of one entry. What is None comes from what the author stated."""

    lines: Lines
    kind: PlannedKind = None
    slug: Annotated[str, AfterValidator(_slug)] | None = None
    when: str | None = None
    applies_to: list[str] | None = None
    tags: list[str] | None = None
    date: Annotated[str, AfterValidator(_date)] | None = None
    why: Lines | None = None
    retired: str | None = None


@with_config(extra="forbid")
@dataclass
class FilePlan:
    """A file or a folder. Without `entries`, it takes the proposal."""

    path: str
    entries: list[Excerpt] | None = None
    split: Split | None = None
    kind: PlannedKind = None
    place: str = field(default="", init=False)  # in the plan, for a refusal


@with_config(extra="forbid")
@dataclass
class _Plan:
    files: list[FilePlan]


def read_plan(data: bytes) -> list[FilePlan]:
    """Return a plan's files, or refuse it."""
    try:
        files = TypeAdapter(_Plan).validate_json(data).files
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in first["loc"])
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "unexpected_keyword_argument":
            problem = "there is no such field, so remove it"
        raise bad_plan(place.lstrip("."), problem) from None
    if not files:
        raise bad_plan("files", "name at least one file")
    for number, file in enumerate(files):
        file.place = f"files[{number}]"
    return files


def bad_plan(place: str, problem: str) -> MemtoadError:
    """Refuse the whole plan."""
    shape = 'A plan reads {"files": [{"path": "LESSONS.md", "entries": [{"lines": "3-9"}]}]}.'
    return refusal("bad_plan", f"The plan is wrong at {place or 'its top'}: {problem}", shape)
