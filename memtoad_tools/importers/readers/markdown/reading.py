"""Following a plan through its files and folders, and accounting for each of their lines."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad_tools.importers.readers import diary, store_files
from memtoad_tools.importers.readers.markdown.copying import Copyist
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.plan import FilePlan, bad_plan
from memtoad_tools.importers.readers.markdown.proposal import Proposal
from memtoad_tools.importers.records import Record, refusal, skipped

_ABOUT_THE_FOLDER = re.compile(r"(?i)_?(?:readme|index)|[\d_-]*(?:(?:adr|lesson)[_-])?template")
_GENERATED = re.compile(r"(?im)^<!--.*(?:generated|do not edit)")


@dataclass
class FileReading:
    """What became of one file. `lines` says where each record, or each skipped part, stands."""

    name: str
    records: list[Record]
    document: Document | None = None
    lines: dict[Record, str] = field(default_factory=dict)
    doubt: str = ""


def read(project: Project, plans: list[FilePlan]) -> list[FileReading]:
    """Read each file. One that a plan names itself is not read again with its folder."""
    own = [Path(project.diary_path(name)).resolve() for name in project.diary]
    paths = [Path(project.root, os.path.expanduser(plan.path)).resolve() for plan in plans]
    done = {*own, *paths}
    readings = []
    for plan, path in zip(plans, paths, strict=True):
        if path in own or path == own[0].parent:  # its entries would be doubled
            advice = (
                "Move the text that `memtoad check` reports as not read into a new file, "
                "such as old-notes.md, and run: memtoad import markdown old-notes.md"
            )
            raise refusal("wrong_kind", f"{plan.path} is part of the diary itself", advice)
        if path.is_file() or diary.is_diary(path):
            readings.append(_read_file(project, path, plan))
        elif path.is_dir() and not plan.entries:
            files = [file for file in store_files.markdown_below(path) if file not in done]
            done.update(files)
            readings += [_read_in_folder(project, file, plan, len(files)) for file in files]
        else:
            raise bad_plan(plan.path, "there is no such file; give a path from the project's root")
    if not any(reading.records for reading in readings):
        raise refusal("empty_store", f"{plans[0].path} holds no markdown text", "Check the path.")
    return readings


def _read_in_folder(project: Project, file: Path, plan: FilePlan, count: int) -> FileReading:
    """One bad file does not hold up the others."""
    reason = "it describes the folder, or is generated; give its path to import it"
    try:
        is_copy = _GENERATED.search(store_files.read_text(file)[:1000])
        if count == 1 or not (is_copy or _ABOUT_THE_FOLDER.fullmatch(file.stem)):
            return _read_file(project, file, plan)
    except MemtoadError as error:
        reason = error.message
    return FileReading(_name(project, file), [skipped(_name(project, file), reason)])


def _read_file(project: Project, file: Path, plan: FilePlan) -> FileReading:
    if plan.entries is None and diary.is_diary(file):
        return FileReading(_name(project, file), diary.read(project, file))
    is_in_bank = bool(re.search(r"(?i)memory.bank|cline_docs", "/".join(file.parts[-3:-1])))
    is_in_bank |= file.with_name("activeContext.md").is_file()
    text = store_files.read_text(file)
    return read_document(Document(_name(project, file), text, is_in_bank=is_in_bank), plan)


def read_document(document: Document, plan: FilePlan) -> FileReading:
    """Return a record for each entry, and a skipped one for each reason to leave lines out."""
    proposal = Proposal(document, plan)
    excerpts = proposal.excerpts() if plan.entries is None else plan.entries
    copyist = Copyist(document, proposal.kind)
    reading = FileReading(document.name, [], document, doubt=proposal.doubt)
    for number, excerpt in enumerate(excerpts):
        spans, count = excerpt.lines + excerpt.why, len(document.lines)
        if any(span[-1] > count for span in spans) or not document.worded(chain(*spans)):
            problem = f"these lines are blank, or past the file's end at line {count}"
            raise bad_plan(f"{plan.path}, entries[{number}].lines", problem)
        reading.lines[copyist.record(excerpt)] = document.written(chain(*spans))
    copyist.link_successors(reading.lines)

    left_out = defaultdict(list)
    for line in document.worded(set(range(1, len(document.lines) + 1)) - copyist.copied):
        reason = proposal.why_left_out(line) if plan.entries is None else "not in the plan"
        left_out[f"it is {reason}"].append(line)
    for reason, lines in left_out.items():
        written = document.written(lines)
        reading.lines[skipped(f"{document.name}:{written}", reason)] = written
    reading.records += reading.lines
    return reading


def _name(project: Project, path: Path) -> str:
    return Path(os.path.relpath(path, project.root)).as_posix()
