"""Repairing or skipping, one by one, the records that would make `save` refuse its whole batch."""

import re

from memtoad.diary.model import Kind
from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.diary.write.changes import Draft
from memtoad.text import dates
from memtoad.text.lines import one_line, with_newline
from memtoad.text.secrets import find_secret, mark_secrets
from memtoad_tools.importers.fields import paragraphs
from memtoad_tools.importers.records import Record

_BROKEN = re.compile(r"[\0\ud800-\udfff]")
_SIZE_LIMIT = ENTRY_LIMIT - 256  # leaves room for the sentence that reverses another entry


def screen(record: Record, *, allow_secrets: bool) -> None:
    """Leave a record skipped, or with text, tags and an ISO date that `save` accepts."""
    _repair_characters(record)
    if not record.text:
        record.settle("skipped", "it has no text")
        return
    _repair_date(record)
    if record.entity:
        role = [record.kind] if record.kind in ("fact", "status") else []
        record.tags = [record.entity, *role, *record.tags]
    record.tags = list(dict.fromkeys(record.tags))
    record.text = paragraphs(record.text, record.origin)
    if record.kind == "open item":
        record.text += _plan_details(record)
    if find_secret(record.slug):
        record.slug = ""
    body = written(record)
    # `save` looks at each field, and `check` at each line of the file.
    texts = (record.text, record.why, record.branch, *record.tags, *body.split("\n"))
    secret = next(filter(None, map(find_secret, texts)), None)
    if secret and not allow_secrets:
        advice = "remove it, or use --allow-secrets if it is not one"
        record.settle("skipped", f"it seems to hold a secret ({secret}); {advice}")
    elif len(((mark_secrets(body) if secret else body) + record.branch).encode()) > _SIZE_LIMIT:
        record.settle("skipped", "it is over the 64 KB limit for an entry; split or shorten it")


def written(record: Record) -> str:
    """Return a record as the diary would hold it below a heading."""
    kind: Kind = "lesson" if record.kind == "lesson" else "decision"
    return compose.entry_body(Draft(kind, record.text, record.why, tags=record.tags))


def _repair_characters(record: Record) -> None:
    def repaired(text: str) -> str:
        text, count = _BROKEN.subn(lambda found: " " if found[0] == "\0" else "\ufffd", text)
        if count:
            record.remarks.append("a NUL or a broken character was replaced")
        return with_newline(text).strip()

    record.text, record.why = repaired(record.text), repaired(record.why)
    for name in ("date", "branch", "entity", "origin"):
        setattr(record, name, one_line(repaired(getattr(record, name))))
    record.tags = [line for tag in record.tags if (line := one_line(repaired(tag)))]


def _repair_date(record: Record) -> None:
    """An unclear date is never guessed: 01/02/2026 could be in either month."""
    stated, record.date = record.date, _iso(record.date)
    record.store_date = _iso(record.store_date)
    if stated and not record.date:
        record.text = paragraphs(record.text, f"Date: {stated}")
        record.remarks.append("its date is not clear, so it was kept as text")


def _iso(text: str) -> str:
    day = dates.read_date(text)
    return day.iso() if day.month else ""


def _plan_details(record: Record) -> str:
    """An open item has no fields for these."""
    details = [
        record.date and f"planned {record.date}",
        record.branch and f"on {record.branch}",
        f"tags: {', '.join(record.tags)}" if record.tags else "",
    ]
    text = "; ".join(filter(None, details))
    return text and ("\n\n" if "\n" in record.text else " ") + f"({text})"
