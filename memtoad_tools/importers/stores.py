"""The kinds of store that can be imported."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memtoad_tools.importers.readers import adr, amnesia, cmemory, momento, native
from memtoad_tools.importers.records import Record, refusal


@dataclass(frozen=True)
class StoreKind:
    """How to read and to find one tool's store."""

    read: Callable[[Path], list[Record]]
    # Where the store is, or would be, for the project at this root.
    usual_place: Callable[[Path], Path]
    # Whether an import from this path is worth offering. It goes by names, and opens no file.
    is_present: Callable[[Path], bool]


STORE_KINDS = {
    "momento": StoreKind(momento.read, momento.usual_place, Path.is_file),
    "cmemory": StoreKind(cmemory.read, cmemory.usual_place, cmemory.is_present),
    "amnesia": StoreKind(amnesia.read, amnesia.usual_place, amnesia.is_present),
    "native": StoreKind(native.read, native.usual_place, native.is_present),
    "adr": StoreKind(adr.read, adr.usual_place, adr.is_present),
}


def read_store(kind: str, path: Path, project_name: str | None) -> list[Record]:
    """Return a store's records, or refuse it."""
    if kind == "momento":  # the only store that holds several projects
        records = momento.read(path, project_name)
    else:
        records = STORE_KINDS[kind].read(path)
    if not records:
        problem = f"The {kind} store at {path} is empty"
        raise refusal("empty_store", problem, "Check that it is the right one.")
    for record in records:
        record.is_whole = True
    return records
