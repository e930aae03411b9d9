"""A file of a Cline memory bank. Its name says what it holds, and so do its usual headings."""

import re
from itertools import pairwise
from pathlib import PurePath

from memtoad_tools.importers.parsing.blocks import block_tokens, unlisted
from memtoad_tools.importers.parsing.chapters import Chapter, by_place, split_chapters
from memtoad_tools.importers.parsing.fields import bare_key, paragraphs
from memtoad_tools.importers.parsing.front_fields import split_fields
from memtoad_tools.importers.parsing.sections import Section
from memtoad_tools.importers.records import Record, RecordKind

_BRIEF = "projectbrief"
_ACTIVE_CONTEXT = "activecontext"
_ABOUT_THE_WORK = (_ACTIVE_CONTEXT, "progress")
_ABOUT_THE_PROJECT = ("productcontext", "systempatterns", "techcontext")
# For the files about the work. The first match decides, and any other section is a note.
_KIND_BY_HEADING: dict[str, RecordKind] = {
    r"\b(?:completed?|done|resolved|fixed|previous)\b": "note",
    r"next|left to|remaining|to-?do|known (?:issue|bug)|open (?:question|issue|item)|blocker"
    r"|in progress|current tasks|pending|backlog|upcoming|planned": "open item",
    r"learning|lesson|insight|gotcha": "lesson",
    r"decision|pattern|preference": "decision",
}
_FOCUS = re.compile(r"focus|\bstatus|\bstate\b|current work", re.I)
_TICKED = re.compile(r"\[x\]|✅|✔|~~", re.I)


def is_core_file(path: PurePath) -> bool:
    """Say whether a file is one of the six that every memory bank has."""
    return bare_key(path.stem) in (_BRIEF, *_ABOUT_THE_WORK, *_ABOUT_THE_PROJECT)


def read(text: str, source: str) -> list[Record]:
    """Return the records of a core file."""
    role = bare_key(PurePath(source).stem)
    fields, body = split_fields(text)
    title, chapters = split_chapters(paragraphs(body, *fields.lines()))
    if role == _BRIEF and chapters:
        whole = paragraphs(title, *(chapter.labelled for chapter in chapters))
        return [Record(source, "profile", whole)]

    records = []
    for place, chapter in by_place(chapters, source).items():
        if not chapter.body:
            records.append(Record(place))
        elif role in _ABOUT_THE_WORK:
            records += _work_records(chapter, place, title)
        else:
            name = chapter.title or title
            prose = chapter.labelled if chapter.title else paragraphs(title, chapter.body)
            records.append(Record(place, "decision", prose, slug=name))

    if role == _ACTIVE_CONTEXT:
        _choose_state(records, chapters)
    return records


def _choose_state(records: list[Record], chapters: list[Chapter]) -> None:
    """The state is the focus. Where no heading says so, it is the first section."""
    by_text = {record.text: record for record in records if record.kind == "note"}
    titled = [chapter for chapter in chapters if chapter.title and chapter.labelled in by_text]
    focused = [chapter for chapter in titled if _FOCUS.search(chapter.title)]
    if candidates := focused or titled:
        by_text[candidates[0].labelled].kind = "state"


def _work_records(chapter: Chapter, place: str, file_title: str) -> list[Record]:
    if not chapter.title:
        return [Record(place, "note", paragraphs(file_title, chapter.body))]
    kind = _kind_of(chapter.title)
    if kind == "decision":
        return [Record(place, kind, chapter.labelled, slug=chapter.title)]
    if kind in ("open item", "lesson"):
        return _item_records(chapter, place, kind)
    return [Record(place, kind, chapter.labelled)]


def _kind_of(heading: str) -> RecordKind:
    for pattern, kind in _KIND_BY_HEADING.items():
        if re.search(pattern, heading, re.I):
            return kind
    return "note"


def _item_records(chapter: Chapter, place: str, kind: RecordKind) -> list[Record]:
    """Return a record for each item. What is ticked off is not open, and goes into one note."""
    texts = []
    ticked = []
    for section in [Section(0, "", chapter.head.body), *chapter.nested]:
        items = _items(section.body)
        if section.title and not items:
            texts.append(section.title)
        for item in items:
            text = item.removeprefix("[ ] ")
            if section.title:
                text = f"{section.title.removesuffix(':')}: {text}"
            if kind == "open item" and _TICKED.match(item) and "[ ]" not in item:
                ticked.append(text)
            else:
                texts.append(text)
    records = []
    for number, text in enumerate(texts, 1):
        # The heading is what tells a known issue from a next step.
        records.append(Record(f"{place}, item {number}", kind, text, tags=[chapter.title]))
    if ticked:
        records.append(Record(f"{place}, done", "note", paragraphs(f"{chapter.title}:", *ticked)))
    return records


def _items(body: str) -> list[str]:
    """Split text at its outermost list items. Other text stays with the item next to it."""
    starts = []
    for token in block_tokens(body):
        if token.type == "list_item_open" and token.level == 1 and token.map:
            starts.append(token.map[0])
    if not starts:
        return [body] if body else []
    lines = body.split("\n")
    items = []
    for start, end in pairwise([*starts, len(lines)]):
        items.append(unlisted("\n".join(lines[start:end])).strip())
    items[0] = paragraphs("\n".join(lines[: starts[0]]).strip(), items[0])
    return [item for item in items if item]
