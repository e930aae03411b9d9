"""Finding a project's stores."""

import os
from contextlib import suppress
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.install import hand_kept
from memtoad_tools.importers.records import refusal
from memtoad_tools.importers.stores import STORE_KINDS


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
