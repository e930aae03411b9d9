"""Reading another project's Memtoad diary. Its session file is that project's own, and stays."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from memtoad.diary.model import Entry, entry_files
from memtoad.diary.read import fields
from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.project import USUAL_FILES, Project
from memtoad.text import markdown
from memtoad.text.dates import find_date
from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.fields import paragraphs
from memtoad_tools.importers.records import PROFILE_SLUG, Record, clear_date, refusal, skipped

_FILE_NAMES = [os.path.basename(name) for name in USUAL_FILES.of_entries]
_JOINING_WORDS = {"and", "or", "except", "excluding", "not"}  # between patterns, they are read
# A hand-kept log may have one of those names too, but hardly headings like `## a-slug (2026)`.
_SLUG_HEADING = re.compile(r"(?m)^## +[a-z0-9]+(?:-[a-z0-9]+)+ +\(.*\d{4}")


def is_diary(path: Path) -> bool:
    """Say whether what was given as plain markdown is a diary's folder, or one of its files."""
    found = _entry_files(path)
    return any(_SLUG_HEADING.search(store_files.read_text(file)) for file in found)


def read(project: Project, path: Path, tags: Sequence[str] = ()) -> list[Record]:
    """Return the entries at a project's root, in a diary's folder or in one of its files."""
    found = _entry_files(path)
    if path.is_dir():
        found = _entry_files(_diary_folder(Project.at(str(path)))) or found
    if not found:
        advice = f"Give a project's root, its diary folder, or its {' or '.join(_FILE_NAMES)}."
        raise refusal("wrong_kind", f"{path} holds no Memtoad entries", advice)
    folder = found[0].parent.resolve()
    if folder == _diary_folder(project).resolve():
        raise refusal("wrong_kind", f"{folder} is this project's own diary", "Name another one.")

    # Both files are read, since an entry in one may reverse an entry in the other.
    texts = {
        USUAL_FILES.counterpart(file.name): store_files.read_text(file)
        for file in _entry_files(folder)
    }
    given = [USUAL_FILES.counterpart(file.name) for file in found]
    kinds = [kind for kind, name in entry_files(USUAL_FILES).items() if name in given]
    source = Diary(texts)
    entries = [entry for entry in source.entries if entry.kind in kinds]
    if not entries:
        raise refusal("empty_store", f"The diary at {path} has no entries", "Check the path.")
    _require_known_tags(entries, tags, path)
    records = [_record(entry, folder, tags) for entry in entries]
    by_place = {(entry.kind, entry.line): new for entry, new in zip(entries, records, strict=True)}
    places = {key: (old.kind, old.line) for key, old in source.by_key.items() if old.kind in kinds}
    by_key = {key: by_place[place] for key, place in places.items()}
    for record, entry in zip(records, entries, strict=True):
        record.neighbours = by_key
        if source.by_key[entry.key] is not entry:  # a hand edit or a merge used its slug twice
            record.address += f"\n{entry.statement}"
        _mark_history(record, entry)
    for name in given:
        for unread in unread_text(name, texts[name]):
            place = f"{os.path.basename(name)}:{unread.line}"
            records.append(skipped(place, "`check` in that project reports this text as not read"))
    return records


def _entry_files(path: Path) -> list[Path]:
    candidates = [path] if path.is_file() else [path / name for name in _FILE_NAMES]
    return [file for file in candidates if file.name in _FILE_NAMES and file.is_file()]


def _diary_folder(project: Project) -> Path:
    return Path(project.diary_path(project.diary.lessons)).parent


def _require_known_tags(entries: list[Entry], tags: Sequence[str], path: Path) -> None:
    known = {tag.casefold() for entry in entries for tag in entry.tags}
    for tag in tags:
        if tag.casefold() not in known:
            advice = "`memtoad entity list` in that project shows its tags."
            raise refusal("empty_store", f"No entry in {path} has the tag '{tag}'", advice)


def _record(entry: Entry, folder: Path, tags: Sequence[str]) -> Record:
    text, why = _prose(entry)
    record = Record(
        f"{os.path.basename(entry.file)}:{entry.line}",
        entry.kind,
        text,
        why,
        date=entry.day.iso() if entry.day.month else "",
        tags=entry.tags,
        when=entry.when,
        applies_to=entry.applies_to,
        slug=entry.slug,
        address=f"{folder}#{entry.key}",
        original=entry,
    )
    if entry.key == PROFILE_SLUG:
        record.settle("skipped", "the profile describes the other project")
    elif tags and not set(map(str.casefold, tags)) & set(map(str.casefold, entry.tags)):
        record.settle("skipped", "it has none of the tags")
    elif entry.digest:
        record.remarks.append("the source has only this summary of it")
    return record


def _mark_history(record: Record, entry: Entry) -> None:
    if entry.retired is not None:
        date = find_date(entry.retired)
        written = date[0] if date and date.start() == 0 and clear_date(date[0]) else ""
        record.ended = clear_date(written)
        record.retired = entry.retired.removeprefix(written).lstrip(" :") or "in the source"
    elif not entry.is_active:
        record.successor = record.neighbours.get((entry.superseded_by or "").casefold())
        record.retired = f"superseded by {entry.superseded_by or 'another entry'} in the source"


def _prose(entry: Entry) -> tuple[str, str]:
    """Return the statement and the Why. The later of them takes the text that no field holds."""
    body = entry.body
    labels = fields.labels(markdown.mask(body))
    names = [fields.name_of(label) for label in labels]
    starts = [*(label.start() for label in labels), len(body)]
    lead = markdown.plain(body[: starts[0]])

    others = []
    if entry.heading_name != entry.slug:
        others.append(f"Title: {entry.title}")
    date = find_date(entry.date)
    if entry.date and not (entry.day.month and date and date[0] == entry.date):
        others.append(f"Date: {entry.date}")
    if "rule" in names:
        others.append(lead)
    for name, label, end in zip(names, labels, starts[1:], strict=True):
        if name not in fields.PROSE_FIELDS:
            others += _beside_value(name, body[label.end() : end])

    if lead and not set(names) & set(fields.PROSE_FIELDS):
        return paragraphs(lead, *others), ""  # a decision record has more parts than those two
    if not entry.why:
        return paragraphs(entry.statement, *others), ""
    return entry.statement, paragraphs(entry.why, *others)


def _beside_value(name: str, text: str) -> list[str]:
    """Return what a short field says besides its value: a remark, and the paragraphs below."""
    value, _, below = markdown.unmarked(text).partition("\n\n")
    outside = re.findall(r"\w+", re.sub(markdown.CODE_SPAN, "", value))
    has_remark = "`" in value and not _JOINING_WORDS.issuperset(outside)
    if has_remark and name not in ("when", "tags") and not value.startswith("```"):
        return [f'A remark on "{name}": {value}', markdown.plain(below)]
    return [markdown.plain(below)]
