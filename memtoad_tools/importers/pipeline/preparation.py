"""Shaping each record as the diary would hold it, or skipping one that `save` would refuse."""

import re

from memtoad.diary.model import Entry, Kind
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.slugs import derive_slug, says_little
from memtoad.diary.write import compose
from memtoad.diary.write.batch import ENTRY_LIMIT, BatchError, validate
from memtoad.diary.write.changes import EntryDraft, ShortValues
from memtoad.diary.write.identity import STATUS_ENDING
from memtoad.text.dates import Date
from memtoad.text.lines import one_line, with_newline
from memtoad.text.secrets import find_secret, mark_secrets
from memtoad.text.words import STOPWORDS
from memtoad_tools.importers.readers.fields import paragraphs
from memtoad_tools.importers.records import PROFILE_SLUG, Record

_SURROGATE = re.compile(r"[\ud800-\udfff]")  # JSON can spell half a character, and UTF-8 cannot
_PLAIN_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LONGEST_NAME = 100  # a longer one is a sentence, and is shortened like any other
_SIZE_LIMIT = ENTRY_LIMIT - 256  # leaves room for the sentence that reverses another entry


def prepare(record: Record, *, allow_secrets: bool) -> None:
    """Leave a record skipped, or with text and tags that `save` accepts."""
    record.address = record.address or record.source
    _repair_characters(record)
    if not record.text:
        record.settle("skipped", "it has no text")
        return
    if record.entity:  # its name comes first and its role second, as `save` puts them
        role = [record.kind] if record.kind in ("fact", "status") else []
        record.tags = [record.entity, *role, *record.tags]
    record.tags = list(dict.fromkeys(record.tags))
    _complete_text(record)
    if find_secret(record.slug):  # a slug cannot be marked as harmless, so one is derived instead
        record.slug = ""

    body = draft_entry(record, "entry").body
    if secret := _secret_in(record, body):
        if not allow_secrets:
            advice = "remove it, or use --allow-secrets if it is not one"
            record.settle("skipped", f"it seems to hold a secret ({secret}); {advice}")
            return
        body = mark_secrets(body)  # the marks take room too
    if len(f"{body}{record.branch}".encode()) > _SIZE_LIMIT:
        record.settle("skipped", "it is over the 64 KB limit for an entry; split or shorten it")
    elif record.original:
        _check_original(record, record.original, allow_secrets=allow_secrets)


def _check_original(record: Record, entry: Entry, *, allow_secrets: bool) -> None:
    """A diary that is edited by hand can hold what `save` refuses, such as a broken pattern."""
    retirement = {"slug": entry.slug, "reason": entry.retired or ""}
    batch = {f"{entry.kind}s": [entry_json(record, entry)], "retire": [retirement]}
    try:
        validate({**batch, "allow_secrets": allow_secrets})
    except BatchError as error:
        problem = error.problem.partition(". Nothing was saved")[0]
        record.settle("skipped", f"its {error.at.rpartition('.')[2]} {problem}")


def fields_of(entry: Entry) -> ShortValues:
    """Return an entry's fields of one line."""
    return ShortValues(**{name: getattr(entry, name) for name in ShortValues._fields})


def _short(record: Record) -> ShortValues:
    """The fields that a record's store cannot have are None, which leaves them alone."""
    if record.original:
        return fields_of(record.original)
    return ShortValues(
        when=record.when or None,
        applies_to=record.applies_to or None,
        pinned=record.kind == "profile" or None,
        tags=record.tags,
    )


def entry_json(record: Record, entry: Entry) -> dict[str, object]:
    """Return a record as `save` takes it, under the slug of `entry`."""
    return {
        "rule" if entry.kind == "lesson" else "text": record.text,
        "slug": entry.slug,
        "why": record.why,
        **dated(record.day or record.store_day),
        **{name: value for name, value in _short(record)._asdict().items() if value is not None},
    }


def dated(day: Date) -> dict[str, str]:
    """Return the field for a date. `save` refuses a blank one."""
    return {"date": day.iso()} if day else {}


def draft_entry(record: Record, slug: str) -> Entry:
    """Return a record as it would be read back, so that it compares with the diary's entries."""
    # Facts, statuses and the profile are kept among the decisions.
    kind: Kind = "lesson" if record.kind == "lesson" else "decision"
    body = compose.entry_body(EntryDraft(kind, record.text, record.why, short=_short(record)))
    return parse_entry(kind, f"## {slug}\n\n{body}")


def wanted_slug(record: Record) -> str:
    """Return a record's slug, free or not. One that was given as a slug stays whole."""
    slug = record.slug.lower().replace("_", "-")
    if slug and (len(slug) > _LONGEST_NAME or not _PLAIN_SLUG.fullmatch(slug)):
        slug = derive_slug(record.slug)
    prose = record.text.removesuffix(record.origin)
    if slug == "entry" or not re.search(r"[^\W\d]", slug):  # no name, or only a date
        slug = _first_claim(prose) or derive_slug(prose)
    elif record.is_whole and says_little(slug) and (claim := _first_claim(prose)):
        slug = claim if f"-{slug}-" in f"-{claim}-" else f"{slug}-{claim}"
    # These are kept for the profile and for statuses, which `save` replaces without asking.
    if slug == PROFILE_SLUG or slug.endswith(STATUS_ENDING):
        return f"{slug}-entry"
    return slug


def _first_claim(prose: str) -> str:
    for paragraph in prose.split("\n\n"):
        if paragraph.startswith(("Status:", "Date:")):
            break  # the record's details follow its text
        claim = derive_slug(paragraph)
        if not says_little(claim) and not STOPWORDS.issuperset(claim.split("-")):
            return claim
    return ""


def _repair_characters(record: Record) -> None:
    def repaired(text: str) -> str:
        sound = _SURROGATE.sub("\ufffd", text.replace("\0", " "))
        if sound != text:
            record.remarks.append("a NUL or a broken character was replaced")
        return with_newline(sound).strip()

    record.text = repaired(record.text)
    record.why = repaired(record.why)
    for name in ("when", "date", "branch", "entity", "origin"):
        setattr(record, name, one_line(repaired(getattr(record, name))))
    record.tags = [line for tag in record.tags if (line := one_line(repaired(tag)))]
    record.applies_to = [line for glob in record.applies_to if (line := one_line(repaired(glob)))]


def _complete_text(record: Record) -> None:
    """Keep as text what the diary has no field for."""
    if record.date and not record.day:
        record.text = paragraphs(record.text, f"Date: {record.date}")
        record.remarks.append("its date is not clear, so it was kept as text")
    record.text = paragraphs(record.text, record.origin)
    stated = {"planned": record.day.iso(), "on": record.branch, "tags:": ", ".join(record.tags)}
    details = "; ".join(f"{label} {value}" for label, value in stated.items() if value)
    if record.kind == "open item" and details:
        # On a last line of code or of a list, the details would read as part of that.
        separator = "\n\n" if "\n" in record.text else " "
        record.text += f"{separator}({details})"


def _secret_in(record: Record, body: str) -> str | None:
    """Look as `save` does, at each field, and as `check` does, at each line of the file."""
    texts = (record.text, record.why, record.when, record.branch, *record.tags, *body.split("\n"))
    return next(filter(None, map(find_secret, texts)), None)
