"""What earlier imports wrote in this clone, to tell the user's later edits from news in a store.

It is derived state. Without it an import still adds nothing that the diary holds, and replaces
nothing.
"""

import hashlib
import os
from pathlib import Path

from memtoad import files
from memtoad.diary.store import Diary
from memtoad.project import Project


class Ledger:
    """Maps each imported text to a witness: the slug of an entry that came in with it.

    When the witness is gone too, the import was undone or is on another branch.
    """

    def __init__(self, project: Project, diary: Diary, store: Path) -> None:
        self._store = os.path.realpath(store)
        self._path = project.clone_path("imported.json")
        self._diary = diary
        self._witnesses = files.read_state(self._path)

    def wrote(self, identity: str) -> bool:
        """Say whether an import of this store ever wrote this text."""
        return self._digest(identity) in self._witnesses

    def stands(self, identity: str) -> bool:
        """Say whether the import that wrote this text is still part of the diary."""
        return str(self._witnesses.get(self._digest(identity), "")) in self._diary.by_key

    def remember(self, identities: list[str], witness: str) -> None:
        """Record one import."""
        self._witnesses.update(dict.fromkeys(map(self._digest, identities), witness.casefold()))
        files.write_state(self._path, self._witnesses)

    def _digest(self, identity: str) -> str:
        return hashlib.sha256(
            os.fsencode(self._store) + identity.encode(errors="replace")
        ).hexdigest()[:20]
