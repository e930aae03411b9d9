"""A folder of architecture decision records."""

import os
import re
from pathlib import Path

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM
from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.adr_status import apply_statuses
from memtoad_tools.importers.readers.adr_text import Adr, leading_number, parse_adr
from memtoad_tools.importers.records import Record, refusal, skipped

# Each name is tried in each parent, the most common first.
_PARENTS = ("docs", "doc", "docs/architecture", "doc/architecture", "architecture", "")
_FOLDER_NAMES = ("adr", "adrs", "ADR", "decisions", "architecture-decisions")
_NOT_A_RECORD = re.compile(r"readme|index|(?:0+[-_])?(?:m?adr[-_])?template(?:[-_].*)?", re.I)


def usual_place(root: Path) -> Path:
    """Return a project's folder of ADRs, or the most common place if it has none."""
    return _folder_in_project(root) or root / "docs" / "adr"


def read(path: Path) -> list[Record]:
    """Return a decision for each record in a folder and its subfolders, or in one file."""
    folder = path.parent if path.is_file() else _records_folder(path)
    paths = [path] if path.is_file() else store_files.markdown_below(folder)
    adrs: list[Adr] = []
    records = []
    problems = []
    for file in paths:
        name = file.relative_to(folder).as_posix()
        if file != path and "/." in f"/{name}":  # a hidden folder, such as `.github`
            continue
        if _NOT_A_RECORD.fullmatch(file.stem):
            records.append(skipped(name, "it is an index or a template"))
            continue
        try:
            adr = parse_adr(name, store_files.read_text(file))
        except MemtoadError as error:
            problems.append(error.message)
            records.append(skipped(name, error.message))
            continue
        if adr:
            adrs.append(adr)
            records.append(adr.record)
        else:
            records.append(skipped(name, "it has no Decision and no Status"))
    if not adrs and any(folder.iterdir()):
        problems.append(f"{path} holds no ADR: no markdown file has a Decision or a Status")
        raise refusal("wrong_kind", problems[0], "Give the folder of the records.")
    apply_statuses(adrs)
    return records


def _records_folder(path: Path) -> Path:
    """Step from a project's folder down to its records."""
    if any(leading_number(file.name) is not None for file in store_files.files_in(path, ".md")):
        return path
    return _folder_in_project(path) or path


def _folder_in_project(root: Path) -> Path | None:
    places = [Path(parent, name) for parent in _PARENTS for name in _FOLDER_NAMES]
    stated = files.read_text(str(root / ".adr-dir")) or ""  # adr-tools records its folder here
    if name := stated.lstrip(BOM).strip():
        places.insert(0, Path(name))
    folders = (Path(os.path.normpath(root / place)) for place in places)
    return next(filter(store_files.holds_markdown, folders), None)
