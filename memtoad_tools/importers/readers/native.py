"""Claude Code's own memory: notes with front matter, and whatever was written into their index."""

import re
from pathlib import Path

from memtoad.diary.write.identity import normalised
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.fields import LooseFields, bare_key, paragraphs
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.wording import ENDINGS, standing_of
from memtoad_tools.importers.records import Record, RecordKind, break_circles, refusal, skipped
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.notes import NativeNote, read_note, read_notes

_INDEX = "memory.md"
_LESSON_TYPES = ("feedback", "user")
_BOOKKEEPING = ("originsessionid", "nodetype")
_DATE_FIELDS = ("date", "created", "createdat", "modified", "updated", "updatedat")
_NO_SUCCESSOR = ("", "none", "null", "false", "n/a", "-", "~")
_WHY = re.compile(
    r"^(?:\*\*why(?::\*\*|\*\*:)|why:)(?P<reason>.*?)"
    r"(?=^\*\*[^*\n]+(?::\*\*|\*\*:)|^how to apply:|^#|\Z)",  # up to the next label or heading
    re.I | re.M | re.S,
)
_POINTER_OR_COMMENT = re.compile(
    # - [Title](note.md) and the rest of its line. A link to the web points at no note.
    rf"^[ \t]*(?:{markdown.LIST_MARKER}[ \t]+)?[^\w\[\n]*\[.*\]\((?!\w+://).*\.md(?:#.*)?>?\).*\n?"
    r"|^[ \t]*<!--.*-->[ \t]*$",
    re.I | re.M,
)


def usual_place(root: Path) -> Path:
    """Return Claude Code's memory folder for a project."""
    return Path(memory_folder(str(root)))


def read(path: Path) -> list[Record]:
    """Return a folder's notes and the prose in its index, or one note."""
    folder = _memory_at(path)
    index = store_files.child(folder, _INDEX)
    notes = [read_note(str(path))] if path.is_file() else read_notes(folder)
    recognised = index or any(note.description or note.type for note in notes)
    if not recognised and (path.is_file() or any(folder.glob("*"))):
        problems = [note.problem for note in notes if note.problem]
        problems.append(f"{path} has no MEMORY.md and no note with a description or a type")
        raise refusal("wrong_kind", problems[0], "Give Claude Code's memory folder.")
    records = [note_record(note) for note in notes]
    _mark_history(notes, records)
    if index:
        records += _index_records(index)
    return records


def _memory_at(path: Path) -> Path:
    """Step to the memory folder from its index, its parent or its project."""
    if path.name.lower() == _INDEX:
        return path.parent
    if store_files.child(path, _INDEX):
        return path
    if (path / ".git").exists():  # a project's own markdown is not memory
        return usual_place(path)
    return store_files.child(path, "memory") or path


def note_record(note: NativeNote) -> Record:
    """Feedback and preferences are lessons; what is so about the project is a decision."""
    source = Path(note.path).name
    if note.problem:
        return skipped(source, note.problem)
    if note.mirrored:
        return skipped(source, "`native sync` wrote it from the diary")
    fields = LooseFields(note.fields)
    fields.drop(*_BOOKKEEPING)
    kind: RecordKind = "lesson" if note.type in _LESSON_TYPES else "decision"
    record = Record(source, kind, slug=note.name)
    record.date = fields.date(*_DATE_FIELDS)
    record.tags = fields.tags()
    if note.type:
        record.tags.append(note.type)
    text, record.why = _split_why(note)
    if normalised(note.description) not in normalised(text):  # it often repeats the first line
        text = paragraphs(note.description, text)
    if text:
        record.text = fields.after(text)
    return record


def _mark_history(notes: list[NativeNote], records: list[Record]) -> None:
    """End the notes that say that they no longer hold. Their fields stay in their text."""
    by_name = {}
    for note, record in zip(notes, records, strict=True):
        by_name[_note_key(note.name)] = record
        by_name[_note_key(record.source)] = record
    for note, record in zip(notes, records, strict=True):
        fields = LooseFields(note.fields)
        standing = standing_of(fields.text("status"))
        newer = fields.text("supersededby", "replacedby")
        if newer.casefold() not in _NO_SUCCESSOR:
            record.successor = by_name.get(_note_key(newer))
            record.retired = "superseded"
        elif standing in ENDINGS:
            record.retired = str(standing)
    break_circles(records)


def _note_key(name: str) -> str:
    """A note is named as `real_database`, `real-database.md` or `[[real_database]]`."""
    return bare_key(Path(name.strip("[]() ")).name.removesuffix(".md"))


def _split_why(note: NativeNote) -> tuple[str, str]:
    """Return a note's body without its Why, and the Why."""
    body = note.body
    why = _WHY.search(markdown.mask(body))
    if not why or not (why.start() or note.description):  # it has to have something to explain
        return body, ""
    rest = paragraphs(body[: why.start()].strip(), body[why.end() :].strip())
    return rest, body[why.start("reason") : why.end("reason")].strip()


def _index_records(index: Path) -> list[Record]:
    """Memory is often written straight into MEMORY.md, between the pointers or without any."""
    try:
        prose = _POINTER_OR_COMMENT.sub("", store_files.read_text(index))
    except MemtoadError as error:
        return [skipped(index.name, error.message)]
    sections = [section for section in Document(index.name, prose).sections if section.body]
    # A title such as `# Memory` says nothing.
    texts = [section.labelled if section.level > 1 else section.body for section in sections]
    return [Record(f"{index.name} #{at}", "decision", text) for at, text in enumerate(texts, 1)]
