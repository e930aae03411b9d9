"""What earlier imports wrote in this clone, to tell the user's later edits from news in a store.

It is derived state. Without it an import still adds nothing that the diary holds, and replaces
nothing. Users' clones keep hashes of the identities, so their format must not change.
"""

import hashlib
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from memtoad import files
from memtoad.diary.model import Entry
from memtoad.diary.write.changes import EntryDraft
from memtoad.diary.write.compose import entry_body
from memtoad.diary.write.identity import normalised
from memtoad.project import Project
from memtoad.text.dates import Date
from memtoad_tools.importers.pipeline.preparation import fields_of
from memtoad_tools.importers.records import Record

_FINGERPRINT_LENGTH = 20  # 80 bits keep the file small, and no two records will share them
_TAGS = re.compile(r"(?m)^\*\*Tags\*\*:.*")  # an update keeps them, whoever added them


def session_identity(kind: str, text: str, tags: Sequence[str], day: Date) -> str:
    """An open item is only its text. On another day, or of another entity, a note is another."""
    if kind == "open item":
        return f"open item\n{normalised(text)}"
    return "\n".join(["note", day.iso(), normalised(text), *sorted(set(map(normalised, tags)))])


def identities(record: Record, entry: Entry) -> list[str]:
    """Identify one wording of a record, and then all else that an update would overwrite."""
    if record.original:
        return [record.address]
    # Only a file or an entity keeps its place in a store.
    owner = record.address if record.slug else record.entity
    parts = [f"{entry.kind}\n{normalised(entry.statement)}\n{normalised(entry.why)}"]
    fields_alone = EntryDraft(entry.kind, entry.statement, entry.why, short=fields_of(entry))
    if normalised(entry.body) != normalised(entry_body(fields_alone)):  # as with `**Decision:**`
        parts.append(f"body\n{normalised(_TAGS.sub('', entry.body))}")
    if record.when and entry.when:
        parts.append(f"when\n{entry.when}")
    if record.applies_to and entry.applies_to:
        parts.append("\n".join(["applies to", *entry.applies_to]))
    return [f"{owner}\n{part}" for part in parts]


class Ledger:
    """Maps each text that came from a store to a witness: the key of an entry that came with it.

    When the witness is gone too, the import was undone or is on another branch.
    """

    def __init__(self, project: Project, store: Path) -> None:
        self._path = project.clone_path("imported.json")
        self._store = os.fsencode(os.path.realpath(store))
        self._witnesses = {key: str(value) for key, value in files.read_state(self._path).items()}
        self._witness = ""
        self.written: list[str] = []  # the identities that this import writes

    def wrote(self, identity: str) -> bool:
        """Say whether an import of this store ever wrote this text."""
        return self._fingerprint(identity) in self._witnesses

    def stands(self, identity: str, diary_keys: Collection[str]) -> bool:
        """Say whether the import that wrote this text is still part of the diary."""
        return self._witnesses.get(self._fingerprint(identity), "") in diary_keys

    def key_of(self, record: Record) -> str:
        """Return the key that an import gave to a named record, or nothing."""
        return self._witnesses.get(self._fingerprint(f"named\n{record.address}"), "")

    def note_entry(self, record: Record, key: str) -> None:
        """Keep a new entry's key for `key_of`, since one that is made from a text changes."""
        self._witness = self._witness or key
        if record.slug:
            self._witnesses[self._fingerprint(f"named\n{record.address}")] = key

    def remember(self) -> None:
        """Record this import."""
        self._witnesses |= dict.fromkeys(map(self._fingerprint, self.written), self._witness)
        if self.written:
            files.write_state(self._path, self._witnesses)

    def _fingerprint(self, identity: str) -> str:
        data = self._store + identity.encode(errors="replace")
        return hashlib.sha256(data).hexdigest()[:_FINGERPRINT_LENGTH]
