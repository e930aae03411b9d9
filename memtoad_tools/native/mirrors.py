"""What the diary looks like as native notes."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.project import DECISIONS, SESSION
from memtoad.text import markdown
from memtoad.text.lines import one_line
from memtoad_tools.native.notes import SOURCE_FIELD, NativeNote

DIGEST_FIELD = "memtoad_digest"
GONE_FIELD = "memtoad_gone"
_DESCRIPTION = 150


@dataclass(frozen=True)
class Mirror:
    """One note. `group` names its hub, and is empty for a note that the index lists itself."""

    source: str
    group: str
    subject: str
    type: str
    description: str
    body: str


def mirrors(diary: Diary) -> Iterator[Mirror]:
    """Yield the state, each active decision, and each entity's status and facts."""
    session = diary.session
    if session.state or session.open_items:
        items = [markdown.hang("-", item, 2) for item in session.open_items]
        body = "\n".join([session.state, *(["", "Open items:", "", *items] if items else [])])
        description = f"Current state: {session.state or 'open items'}"
        yield _mirror("state", "", "project", description, body, SESSION)
    facts: dict[str, list[Entry]] = {}
    names: dict[str, str] = {}
    for entry in diary.entries:
        if entry.kind != "decision" or entry.status != "active":
            continue
        if diary.by_key[entry.key] is not entry:  # a repeated slug, which `check` reports
            continue
        tags = {tag.casefold() for tag in entry.tags}
        entities = [tag for tag in entry.tags if tag.casefold() not in ("fact", "status")]
        if "fact" in tags and entities:
            for name in entities:  # a fact that several entities share is stored once
                facts.setdefault(name.casefold(), []).append(entry)
                names[name.casefold()] = name
        elif "status" in tags and entities:
            description = f"Status of {entities[0]}: {entry.statement}"
            yield _mirror("status", entities[0], "project", description, _text(entry), DECISIONS)
        else:
            description = entry.statement or entry.slug
            yield _mirror("decision", entry.slug, "feedback", description, _text(entry), DECISIONS)
    for key, entries in facts.items():
        name = names[key]
        description = f"Facts about {name}: " + " ".join(e.statement for e in entries[:9])
        texts = (f"{e.statement}\n\n**Why**: {e.why}" if e.why else e.statement for e in entries)
        body = "\n".join(markdown.hang("-", text, 2) for text in texts)
        yield _mirror("facts", name, "reference", description, body, DECISIONS)


def _text(entry: Entry) -> str:
    dated = f"\n\nRecorded: {entry.date}." if entry.date else ""
    return markdown.plain(entry.body) + dated


def _mirror(kind: str, subject: str, type: str, description: str, body: str, file: str) -> Mirror:
    group = {"state": "", "decision": "decisions"}.get(kind, "entities")
    origin = f"Mirrored from `{file}` by `memtoad native sync`. Make changes in the diary."
    return Mirror(
        f"{kind}:{subject.casefold()}" if subject else kind,
        group,
        subject,
        type,
        one_line(description, _DESCRIPTION),
        f"{body.strip()}\n\n{origin}".strip(),
    )


def slug(text: str) -> str:
    """Return a piece of a file name that every file system takes."""
    return "-".join(re.findall(r"[^\W_]+", text.lower())).encode()[:70].decode(errors="ignore")


def digest(body: str) -> str:
    """Return the fingerprint that tells an edit of the note from a change in the diary."""
    return hashlib.sha256(" ".join(body.split()).encode()).hexdigest()[:12]


def note_text(name: str, mirror: Mirror, source: str, old: NativeNote | None) -> str:
    """Write a mirror in the host's format, keeping fields that others added, such as a pin."""
    metadata = {"type": mirror.type, **(old.fields if old else {})}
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
    front = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=10**6)
    return f"---\n{front}---\n\n{body}\n"
