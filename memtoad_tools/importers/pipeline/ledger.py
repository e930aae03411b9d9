"""What earlier imports wrote in this clone, to tell the user's later edits from news in a store.

It is derived state. Without it an import still adds nothing that the diary holds, and replaces
nothing.
"""

import hashlib
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from memtoad import files
from memtoad.project import Project
from memtoad_tools.importers.records import Record

_FINGERPRINT_LENGTH = 20  # 80 bits keep the file small, and no two records will share them


@dataclass
class Ledger:
    """Maps each imported text to a witness: the key of an entry that came in with it.

    When the witness is gone too, the import was undone or is on another branch.
    """

    path: str
    store: str
    witnesses: dict[str, str]
    written: list[str] = field(default_factory=list)  # the identities that this import writes
    witness: str = ""

    @classmethod
    def read(cls, project: Project, store: Path) -> "Ledger":
        """Open the clone's ledger, to ask it about one store."""
        path = project.clone_path("imported.json")
        witnesses = {key: str(witness) for key, witness in files.read_state(path).items()}
        return cls(path, os.path.realpath(store), witnesses)

    def wrote(self, identity: str) -> bool:
        """Say whether an import of this store ever wrote this text."""
        return self._fingerprint(identity) in self.witnesses

    def stands(self, identity: str, diary_keys: Collection[str]) -> bool:
        """Say whether the import that wrote this text is still part of the diary."""
        return self.witnesses.get(self._fingerprint(identity), "") in diary_keys

    def key_of(self, source: str) -> str:
        """Return the key that an import gave to a named record, or nothing."""
        return self.witnesses.get(self._fingerprint(f"named\n{source}"), "")

    def note_entry(self, record: Record, key: str) -> None:
        """Keep a new entry's key for `key_of`, since one that is made from a text changes."""
        self.witness = self.witness or key
        if record.slug:
            self.witnesses[self._fingerprint(f"named\n{record.lasting_source}")] = key

    def remember(self) -> None:
        """Record this import."""
        for identity in self.written:
            self.witnesses[self._fingerprint(identity)] = self.witness
        if self.written:
            files.write_state(self.path, self.witnesses)

    def _fingerprint(self, identity: str) -> str:
        data = os.fsencode(self.store) + identity.encode(errors="replace")
        return hashlib.sha256(data).hexdigest()[:_FINGERPRINT_LENGTH]
