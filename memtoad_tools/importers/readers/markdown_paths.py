"""Handing each path of `import markdown` to a reader. A file's place says which one."""

import os
from itertools import pairwise
from pathlib import Path
from typing import Literal

from memtoad.diary.model import Kind
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad_tools.importers.parsing import store_files
from memtoad_tools.importers.readers import agent_rules, diary, memory_bank, solutions
from memtoad_tools.importers.readers.log.reader import read_log
from memtoad_tools.importers.records import Record, refusal, skipped

_Layout = Literal["rules", "solutions", "memory bank"]
_LAYOUTS: dict[tuple[str, str], _Layout] = {
    (".claude", "rules"): "rules",
    (".cursor", "rules"): "rules",
    ("docs", "solutions"): "solutions",
}
_BANK_NAMES = ("memory-bank", "memory_bank", "cline_docs")
_SUFFIXES = (".md", ".mdc", ".markdown")


def read(project: Project, paths: list[Path], kind: Kind | None) -> list[Record]:
    """Return the records of files and folders. Without `kind`, each file's is guessed."""
    records = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        _refuse_diary(project, path)
        if diary.is_diary(path):
            found = diary.read(project, path)
        elif path.is_file():
            found = _read_file(project.root, path, kind)
        else:
            found = _read_folder(project.root, path, kind)
        if not found:
            raise refusal("empty_store", f"{path} holds no markdown text", "Check the path.")
        records += found
    return records


def _refuse_diary(project: Project, path: Path) -> None:
    """An import leaves its source untouched, and would double the entries that are read."""
    for name in project.diary:
        diary_file = Path(project.diary_path(name)).resolve()
        if diary_file.exists() and path in (diary_file, diary_file.parent):
            advice = (
                "Move the text that `memtoad check` reports as not read into a new file, "
                "such as old-notes.md, and run: memtoad import markdown old-notes.md"
            )
            raise refusal("wrong_kind", f"{name} is part of the diary itself", advice)


def _read_folder(root: str, folder: Path, kind: Kind | None) -> list[Record]:
    """Return the records of each markdown file. Only a known folder is read to any depth."""
    records = []
    for path in store_files.files_in(folder, *_SUFFIXES):
        name = _name(root, path)
        if _layout(folder) and path.stem.lower() == "readme":
            records.append(skipped(name, "it describes the folder; give its path to import it"))
            continue
        try:
            records += _read_file(root, path, kind) or [skipped(name, "it has no text")]
        except MemtoadError as error:  # one bad file does not hold up the others
            records.append(skipped(name, error.message))
    for inner in sorted(folder.iterdir()):
        if not inner.is_dir() or inner.name.startswith("."):
            continue
        if _layout(inner) and not inner.is_symlink():  # a link could lead round in a circle
            records += _read_folder(root, inner, kind)
        elif store_files.files_in(inner, *_SUFFIXES):
            records.append(
                skipped(_name(root, inner), "it is a folder; give its path to import it")
            )
    return records


def _read_file(root: str, path: Path, kind: Kind | None) -> list[Record]:
    """Return a file's records, which are the same whether it or its folder was named."""
    name = _name(root, path)
    text = store_files.read_text(path)
    layout = _layout(path.parent)
    if not text.strip():
        return []
    if layout == "rules" or path.suffix.lower() == ".mdc":
        records = agent_rules.read(text, name)
    elif layout == "solutions" and not solutions.is_log(path):
        records = solutions.read(text, name)
    elif layout == "memory bank" and memory_bank.is_core_file(path):
        records = memory_bank.read(text, name)
    else:
        return read_log(text, name, kind)
    for record in records:
        if kind and record.kind in ("decision", "lesson"):
            record.kind = kind
    return records


def _layout(folder: Path) -> _Layout | None:
    parts = [part.lower() for part in folder.parts]
    for pair in pairwise(parts):
        if pair in _LAYOUTS:
            return _LAYOUTS[pair]
    # A bank can have another name, and folders of its own one level down.
    if set(parts[-2:]) & set(_BANK_NAMES) or (folder / "activeContext.md").is_file():
        return "memory bank"
    return None


def _name(root: str, path: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix()
