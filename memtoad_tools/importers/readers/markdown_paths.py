"""Handing each path of `import markdown` to the reader for its shape."""

from pathlib import Path

from memtoad.diary.model import Kind
from memtoad.project import DIARY_FILES, Project
from memtoad_tools.importers.readers import folders
from memtoad_tools.importers.records import Record, refusal


def read(project: Project, paths: list[Path], kind: Kind | None) -> list[Record]:
    """Return the records of files and folders. Without `kind`, each file's is guessed."""
    records = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        _refuse_diary(project, path)
        if path.is_file():
            found = folders.read_file(project.root, path, kind)
        else:
            found = folders.read_folder(project.root, path, kind)
        if not found:
            raise refusal("empty_store", f"{path} holds no markdown text", "Check the path.")
        records += found
    return records


def _refuse_diary(project: Project, path: Path) -> None:
    """An import leaves its source untouched, and would double the entries that are read."""
    for name in DIARY_FILES:
        diary_file = Path(project.diary_path(name)).resolve()
        if diary_file.exists() and path in (diary_file, diary_file.parent):
            advice = (
                "Move the text that `memtoad check` reports as not read into a new file, "
                "such as old-notes.md, and run: memtoad import markdown old-notes.md"
            )
            raise refusal("wrong_kind", f"{name} is part of the diary itself", advice)
