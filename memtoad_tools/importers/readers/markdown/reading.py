"""Following a plan through its files and folders, and accounting for each of their lines."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad_tools.importers.parsing import store_files
from memtoad_tools.importers.readers import diary
from memtoad_tools.importers.readers.markdown.copying import Copyist
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.plan import FilePlan, bad_plan
from memtoad_tools.importers.readers.markdown.proposal import Proposal, guess_kind, propose
from memtoad_tools.importers.readers.markdown.wording import PARTS
from memtoad_tools.importers.records import Record, refusal, skipped

_SUFFIXES = (".md", ".mdc", ".markdown")
_BANK_NAMES = {"memory-bank", "memory_bank", "cline_docs"}
_ABOUT_THE_FOLDER = re.compile(
    r"(?i)_?(?:readme|index)|[\d_-]*(?:(?:adr|lesson|entry)[_-])?template"
)


@dataclass
class FileReading:
    """What became of one file. `lines` says where each record, or each skipped part, stands."""

    name: str
    records: list[Record]
    document: Document | None = None
    lines: dict[Record, str] = field(default_factory=dict)
    doubt: str = ""


def read(project: Project, plans: list[FilePlan]) -> list[FileReading]:
    """Read each file once, by the plan that names it most closely."""
    readings = []
    chosen: dict[Path, tuple[FilePlan, Path]] = {}
    for plan in plans:
        path = Path(project.root, os.path.expanduser(plan.path)).resolve()
        _check_path(project, plan, path)
        if plan.entries is None and diary.is_diary(path):
            readings.append(FileReading(_name(project, path), diary.read(project, path)))
            continue
        files = [path] if path.is_file() else list(_markdown_in(path))
        if not files:
            raise refusal("empty_store", f"{path} holds no markdown text", "Check the path.")
        for file in files:
            earlier, named = chosen.get(file, (None, Path()))
            if earlier and named == path and earlier.entries and plan.entries:
                raise bad_plan(plan.place, f"{earlier.place} is the same file, so join the two")
            if len(path.parts) >= len(named.parts):
                chosen[file] = (plan, path)
    for file, (plan, named) in chosen.items():
        if file == named:
            readings.append(_read_file(project, file, plan))
        else:
            readings.append(_read_in_folder(project, file, plan))
    if not any(reading.records for reading in readings):
        raise refusal("empty_store", f"{plans[0].path} holds no markdown text", "Check the path.")
    return readings


def _check_path(project: Project, plan: FilePlan, path: Path) -> None:
    if not plan.path or not (path.is_file() or path.is_dir()):
        problem = f"'{plan.path}' does not exist; give a path from the project's root"
        raise bad_plan(f"{plan.place}.path", problem)
    if path.is_dir() and plan.entries:
        raise bad_plan(f"{plan.place}.entries", "a folder has no lines, so name each file")
    # An import leaves its source untouched, and would double the entries that are read.
    for file in _diary_files(project):
        if file.exists() and path in (file, file.parent):
            advice = (
                "Move the text that `memtoad check` reports as not read into a new file, "
                "such as old-notes.md, and run: memtoad import markdown old-notes.md"
            )
            problem = f"{_name(project, file)} is part of the diary itself"
            raise refusal("wrong_kind", problem, advice)


def _diary_files(project: Project) -> list[Path]:
    return [Path(project.diary_path(name)).resolve() for name in project.diary]


def _markdown_in(folder: Path) -> Iterator[Path]:
    for place, folders, _ in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", ".venv", "node_modules"})
        yield from store_files.files_in(Path(place), *_SUFFIXES)


def _read_in_folder(project: Project, file: Path, plan: FilePlan) -> FileReading:
    """One bad file does not hold up the others."""
    name = _name(project, file)
    try:
        if file.name in map(os.path.basename, project.diary) and file in _diary_files(project):
            reason = "it is part of the diary itself"
        elif _ABOUT_THE_FOLDER.fullmatch(file.stem) and set(_markdown_in(file.parent)) != {file}:
            reason = "it describes the folder; give its path to import it"
        elif plan.entries is None and diary.is_diary(file):
            return FileReading(name, diary.read(project, file))
        elif (reading := _read_file(project, file, plan)).records:
            return reading
        else:
            reason = "it has no text"
    except MemtoadError as error:
        reason = error.message
    return FileReading(name, [skipped(name, reason)])


def _read_file(project: Project, file: Path, plan: FilePlan) -> FileReading:
    # A bank can have another name, and folders of its own one level down.
    folders = {part.lower() for part in file.parts[-3:-1]}
    is_in_bank = bool(folders & _BANK_NAMES) or file.with_name("activeContext.md").is_file()
    text = store_files.read_text(file)
    return read_document(Document(_name(project, file), text, is_in_bank=is_in_bank), plan)


def read_document(document: Document, plan: FilePlan) -> FileReading:
    """Return a record for each entry, and a skipped one for each reason to leave lines out."""
    if plan.entries is None:
        proposal = propose(document, plan.split)
        for excerpt in proposal.excerpts:
            if plan.kind and excerpt.kind in ("decision", "lesson"):
                excerpt.kind = plan.kind
    else:
        _check_lines(document, plan)
        proposal = Proposal(plan.entries)
    copyist = Copyist(document, plan.kind or guess_kind(document))
    reading = FileReading(document.name, copyist.records(proposal.excerpts), document)
    for record, excerpt in zip(reading.records, proposal.excerpts, strict=True):
        spans = excerpt.lines + (excerpt.why or [])
        reading.lines[record] = document.written(line for span in spans for line in span)

    left_out = defaultdict(list)
    for line in range(1, len(document.lines) + 1):
        if line not in copyist.copied and document.has_words(line):
            reason = (
                _reason(document, proposal, line) if plan.entries is None else "not in the plan"
            )
            left_out[reason].append(line)
    for reason, lines in left_out.items():
        record = skipped(f"{document.name}:{document.written(lines)}", f"it is {reason}")
        reading.records.append(record)
        reading.lines[record] = document.written(lines)
    if proposal.open_lists:
        lists = document.written(line for block in proposal.open_lists for line in block.lines)
        reading.doubt = f"{lists} stayed whole; if each item is a rule, use --split items"
    elif proposal.is_one_record and not plan.split and _has_topics(document):
        reading.doubt = "read as one record; if each section is one, use --split sections"
    return reading


def _has_topics(document: Document) -> bool:
    names = [section.name for section in document.top.children]
    return len(names) > 1 and PARTS.isdisjoint(names)


def _check_lines(document: Document, plan: FilePlan) -> None:
    count = len(document.lines)
    for number, excerpt in enumerate(plan.entries or []):
        for name, spans in (("lines", excerpt.lines), ("why", excerpt.why or [])):
            place = f"{plan.place}.entries[{number}].{name}"
            if any(span[-1] > count for span in spans):
                raise bad_plan(place, f"{document.name} ends at line {count}, so stop there")
            if spans and not any(document.has_words(line) for span in spans for line in span):
                raise bad_plan(
                    place, f"these lines of {document.name} are blank; check the numbers"
                )


def _reason(document: Document, proposal: Proposal, line: int) -> str:
    block = document.block_at.get(line)
    if not block:
        return "front matter"
    if block in proposal.reasons:
        return proposal.reasons[block]
    if block is document.top.heading:
        return "the file's title"
    return "a heading without text of its own" if block.kind == "heading" else "a table's header"


def _name(project: Project, path: Path) -> str:
    return Path(os.path.relpath(path, project.root)).as_posix()
