"""Claude Code's own memory: notes with front matter, and whatever was written into their index."""

import re
from pathlib import Path

from memtoad.diary.write.identity import normalised
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad_tools.importers import sources
from memtoad_tools.importers.fields import Fields, paragraphs
from memtoad_tools.importers.records import Record, refusal, skipped
from memtoad_tools.importers.sections import Section, split_sections
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.notes import NativeNote, read_note, read_notes

_LESSON_TYPES = ("feedback", "user")
_LABEL = r"(?:\*\*{0}(?::\*\*|\*\*:)|{0}:)"
_WHY = re.compile(
    rf"^{_LABEL.format('why')}(.*?)(?=^\*\*[^*\n]+(?::\*\*|\*\*:)|^how to apply:|^#|\Z)",
    re.I | re.M | re.S,
)
_POINTER = re.compile(
    rf"^[ \t]*(?:{markdown.LIST_MARKER}[ \t]+)?[^\w\[\n]*\[.*\]\((?!\w+://).*\.md(?:#.*)?>?\).*\n?"
    r"|^[ \t]*<!--.*-->[ \t]*$",
    re.I | re.M,
)


def read(path: Path) -> list[Record]:
    """Return a folder's notes and the prose in its index, or one note."""
    folder = _memory_at(path)
    index = sources.child(folder, "memory.md")
    notes = [read_note(str(path))] if path.is_file() else read_notes(folder)
    recognised = index or any(note.description or note.type for note in notes)
    if not recognised and (path.is_file() or any(folder.glob("*"))):
        foreign = f"{path} has no MEMORY.md and no note with a description or a type"
        problem = next((note.problem for note in notes if note.problem), foreign)
        raise refusal("wrong_kind", problem, "Give Claude Code's memory folder.")
    return [*map(note_record, notes), *(_index_records(index) if index else ())]


def _memory_at(path: Path) -> Path:
    """Step to the memory folder from its index, its parent or its project."""
    if path.name.lower() == "memory.md":
        return path.parent
    if sources.child(path, "memory.md"):
        return path
    if (path / ".git").exists():  # a project's own markdown is not memory
        return Path(memory_folder(str(path)))
    return sources.child(path, "memory") or path


def note_record(note: NativeNote) -> Record:
    """Feedback and preferences are lessons; what is so about the project is a decision."""
    source = Path(note.path).name
    if note.problem:
        return skipped(source, note.problem)
    if note.mirrored:
        return skipped(source, "`native sync` wrote it from the diary")
    fields = Fields(note.fields)
    fields.drop("originsessionid", "nodetype")
    record = Record(source, "lesson" if note.type in _LESSON_TYPES else "decision", slug=note.name)
    record.date = fields.date("date", "created", "createdat", "modified", "updated", "updatedat")
    record.tags = [*fields.tags(), *filter(None, [note.type])]
    body = note.body
    if (why := _WHY.search(markdown.mask(body))) and (why.start() or note.description):
        record.why = body[slice(*why.span(1))].strip()
        body = paragraphs(body[: why.start()].strip(), body[why.end() :].strip())
    repeated = normalised(note.description) in normalised(body)
    text = body if repeated else paragraphs(note.description, body)
    record.text = text and fields.after(text)
    return record


def _index_records(index: Path) -> list[Record]:
    """Memory is often written straight into MEMORY.md, between the pointers or without any."""
    try:
        sections = split_sections(_POINTER.sub("", sources.read_text(index)))
    except MemtoadError as error:
        return [skipped(index.name, error.message)]
    prose = [Section(0, s.title if s.level > 1 else "", s.body) for s in sections if s.body]
    return [
        Record(f"{index.name} #{number}", "decision", section.labelled)
        for number, section in enumerate(prose, 1)
    ]
