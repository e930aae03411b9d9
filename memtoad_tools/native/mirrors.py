"""What the diary looks like as native notes."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import yaml

from memtoad.diary.model import Entry, Session
from memtoad.diary.store import Diary
from memtoad.text import markdown
from memtoad.text.lines import one_line
from memtoad_tools.native.notes import SOURCE_FIELD, NativeNote

DIGEST_FIELD = "memtoad_digest"
GONE_FIELD = "memtoad_gone"
_LONGEST_DESCRIPTION = 150  # no more than a pointer can show
_FACTS_DESCRIBED = 9  # enough to fill a description
_SLUG_BYTES = 70  # a file name may have 255, and a slug is only part of one
_NO_WRAPPING = 10**6

MirrorKind = Literal["state", "decision", "status", "facts"]
HubGroup = Literal["decisions", "entities"]

# The host's own types of note.
_TYPES: dict[MirrorKind, str] = {
    "state": "project",
    "decision": "feedback",
    "status": "project",
    "facts": "reference",
}
_GROUPS: dict[MirrorKind, HubGroup] = {
    "decision": "decisions",
    "status": "entities",
    "facts": "entities",
}


@dataclass(frozen=True)
class Mirror:
    """One note. `subject` is a slug or an entity's name, and is empty for the state."""

    kind: MirrorKind
    subject: str
    description: str
    body: str

    @property
    def source(self) -> str:
        """What finds the note again at the next sync."""
        return f"{self.kind}:{self.subject.casefold()}" if self.subject else self.kind

    @property
    def group(self) -> HubGroup | None:
        """The hub that lists the note. The index itself lists the state."""
        return _GROUPS.get(self.kind)


def mirrors(diary: Diary) -> Iterator[Mirror]:
    """Yield the state, each active decision, and each entity's status and facts."""
    if diary.session.state or diary.session.open_items:
        yield _state(diary.names.session, diary.session)
    facts: dict[str, list[Entry]] = {}
    spellings: dict[str, str] = {}
    for entry in diary.entries:
        if entry.kind != "decision" or not entry.is_active:
            continue
        if diary.by_key[entry.key] is not entry:  # a repeated slug, which `check` reports
            continue
        tags = {tag.casefold() for tag in entry.tags}
        entities = [tag for tag in entry.tags if tag.casefold() not in ("fact", "status")]
        if "fact" in tags and entities:
            for name in entities:  # a fact that several entities share is stored once
                facts.setdefault(name.casefold(), []).append(entry)
                spellings[name.casefold()] = name
        elif "status" in tags and entities:
            description = f"Status of {entities[0]}: {entry.statement}"
            yield _mirror(entry.file, "status", entities[0], description, _text(entry))
        else:
            yield _mirror(
                entry.file, "decision", entry.slug, entry.statement or entry.slug, _text(entry)
            )
    for key, entries in facts.items():
        yield _facts(spellings[key], entries)


def _state(file: str, session: Session) -> Mirror:
    lines = [session.state]
    if session.open_items:
        lines += ["", "Open items:", ""]
        lines += [markdown.hang("-", item, 2) for item in session.open_items]
    description = f"Current state: {session.state or 'open items'}"
    return _mirror(file, "state", "", description, "\n".join(lines))


def _facts(name: str, entries: list[Entry]) -> Mirror:
    items = []
    for entry in entries:
        text = entry.statement
        if entry.why:
            text += f"\n\n**Why**: {entry.why}"
        items.append(markdown.hang("-", text, 2))
    newest = " ".join(entry.statement for entry in entries[:_FACTS_DESCRIBED])
    return _mirror(
        entries[0].file, "facts", name, f"Facts about {name}: {newest}", "\n".join(items)
    )


def _text(entry: Entry) -> str:
    text = markdown.plain(entry.body)
    if entry.date:
        text += f"\n\nRecorded: {entry.date}."
    return text


def _mirror(file: str, kind: MirrorKind, subject: str, description: str, body: str) -> Mirror:
    origin = f"Mirrored from `{file}` by `memtoad native sync`. Make changes in the diary."
    body = f"{body.strip()}\n\n{origin}".strip()
    return Mirror(kind, subject, one_line(description, _LONGEST_DESCRIPTION), body)


def slug(text: str) -> str:
    """Return a piece of a file name that every file system takes."""
    words = "-".join(re.findall(r"[^\W_]+", text.lower()))
    return words.encode()[:_SLUG_BYTES].decode(errors="ignore")  # the cut may split a character


def digest(body: str) -> str:
    """Return the fingerprint that tells an edit of the note from a change in the diary."""
    return hashlib.sha256(" ".join(body.split()).encode()).hexdigest()[:12]


def note_text(name: str, mirror: Mirror, source: str, old: NativeNote | None) -> str:
    """Write a mirror in the host's format, keeping fields that others added, such as a pin."""
    metadata = {"type": _TYPES[mirror.kind]}
    if old:
        metadata |= old.fields
    metadata |= {SOURCE_FIELD: source, DIGEST_FIELD: digest(mirror.body)}
    metadata.pop(GONE_FIELD, None)
    return _render(name, mirror.description, metadata, mirror.body)


def gone_description(note: NativeNote, reason: str) -> str:
    """The host picks notes by description, so that is where the label has to be."""
    return f"No longer current ({reason}). {note.description}"


def gone_text(note: NativeNote, reason: str) -> str:
    """Label a note whose source is gone, keeping all that it says."""
    metadata = {"type": note.type, **note.fields, GONE_FIELD: reason}
    body = f"**No longer current**: {reason}.\n\n{note.body}"
    return _render(note.name, gone_description(note, reason), metadata, body)


def _render(name: str, description: str, metadata: dict[str, str], body: str) -> str:
    fields = {"name": name, "description": description, "metadata": metadata}
    front = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=_NO_WRAPPING)
    return f"---\n{front}---\n\n{body}\n"
