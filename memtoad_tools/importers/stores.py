"""The kinds of store that can be imported, and where a project has them."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.install import hand_kept
from memtoad_tools.importers.readers import adr, amnesia, cmemory, momento, native
from memtoad_tools.importers.readers.store_files import holds_markdown
from memtoad_tools.importers.records import Record, refusal


@dataclass(frozen=True)
class StoreKind:
    """How to read and to find one tool's store."""

    read: Callable[[Path], list[Record]]
    usual_place: Callable[[Path], Path]  # where it is, or would be, for the project at this root
    # Whether an import from this path is worth offering. It goes by names, and opens no file.
    is_present: Callable[[Path], object]


STORE_KINDS = {
    "momento": StoreKind(momento.read, momento.usual_place, Path.is_file),
    "cmemory": StoreKind(cmemory.read, lambda root: root / cmemory.PLACE, cmemory.files_of),
    "amnesia": StoreKind(amnesia.read, lambda root: root / amnesia.PLACE, amnesia.is_present),
    "native": StoreKind(native.read, native.usual_place, holds_markdown),
    "adr": StoreKind(adr.read, adr.usual_place, holds_markdown),
}


def read_store(kind: str, path: Path, project_name: str | None) -> list[Record]:
    """Return a store's records, or refuse it."""
    if kind == "momento":  # the only store that holds several projects
        records = momento.read(path, project_name)
    else:
        records = STORE_KINDS[kind].read(path)
    if not records:
        raise refusal("empty_store", f"The {kind} store at {path} is empty", "Check the path.")
    for record in records:
        record.is_whole = True
    return records


def stores_seen(root: str) -> list[tuple[str, str]]:
    """Return the kind and path of each store in its usual place for the project at `root`."""
    seen = []
    for kind, store in STORE_KINDS.items():
        # This only feeds a hint, so a place that cannot be read is no reason to stop a setup.
        with suppress(MemtoadError, OSError, ValueError):
            path = store.usual_place(Path(root))
            if store.is_present(path):
                seen.append((kind, str(path)))
    return seen + [("markdown", str(Path(root, name))) for name in hand_kept.find(root)]


def locate(root: str, kind: str, given: str | None) -> Path:
    """Return the path that the user gave, or the usual one."""
    if given is None:
        path = STORE_KINDS[kind].usual_place(Path(root))
        absence = f"There is no {kind} store at {path}"
    else:
        path = Path(os.path.expanduser(given))  # `Path.expanduser` raises for an unknown user
        absence = f"'{given}' does not exist"
    if given == "" or not path.exists():  # an empty path would mean the current folder
        raise refusal("no_store", absence, f"Give the store's path: import {kind} PATH")
    if not (path.is_file() or path.is_dir()):  # reading a pipe or a device might never end
        raise refusal("wrong_kind", f"{path} is not a file or a folder", "Give the store's path.")
    return path
