"""What a host tells a hook, and what a hook answers, in terms that belong to no host."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple, Optional

from memtoad.session_facts import SessionFacts

# Each of these names a function in `memtoad.events`.
Moment = Literal[
    "session_start",
    "subagent_start",
    "prompt",
    "before_file",
    "before_command",
    "after_command",
    "before_compaction",
    "stop",
]


class Payload:
    """A JSON object from a host. Hosts change, so a field of the wrong type reads as empty."""

    def __init__(self, value: object) -> None:
        self._fields: dict[str, object] = value if isinstance(value, dict) else {}

    def names(self) -> list[str]:
        """Return the names of all fields."""
        return list(self._fields)

    def has_text(self, name: str) -> bool:
        """Tell an empty text from a missing one."""
        return isinstance(self._fields.get(name), str)

    def text(self, name: str) -> str:
        """Return a text field."""
        value = self._fields.get(name)
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> Optional[float]:
        """Return a number field."""
        value = self._fields.get(name)
        return value if isinstance(value, (int, float)) else None

    def flag(self, name: str) -> bool:
        """Say whether a field is set."""
        return bool(self._fields.get(name))

    def part(self, name: str) -> "Payload":
        """Return an object field."""
        return Payload(self._fields.get(name))

    def parts(self, name: str) -> list["Payload"]:
        """Return a field that lists objects."""
        value = self._fields.get(name)
        return [Payload(item) for item in value] if isinstance(value, list) else []


class Replacement(NamedTuple):
    """One piece of a file's text, and what takes its place."""

    old: str
    new: str
    everywhere: bool = False


class FileUse(NamedTuple):
    """A file that the agent is about to read or change."""

    path: str  # absolute
    action: Literal["read", "write", "replace", "write_cell"]
    content: str = ""  # what `write` and `write_cell` put there
    replacements: Sequence[Replacement] = ()
    cell: str = ""  # a notebook cell's id
    moved_from: str = ""  # where the text that is replaced lies, when a patch also moves it

    def applied_to(self, text: str) -> tuple[str, list[Replacement]]:
        """Return a file's text after this edit, and the pieces that only a looser match finds."""
        if self.action in ("write", "write_cell"):
            return self.content, []
        loose = []
        for piece in self.replacements:
            if piece.old in text:
                count = -1 if piece.everywhere and piece.old else 1
                text = text.replace(piece.old, piece.new, count)
            else:
                loose.append(piece)
        return text, loose

    def written(self) -> str:
        """Return the text that goes into the file."""
        return "\n".join([self.content, *(change.new for change in self.replacements)])

    def replaced(self) -> str:
        """Return the text that makes way for it, as far as the host tells."""
        return "\n".join(change.old for change in self.replacements)


class Event(NamedTuple):
    """One call of a hook. Fields that do not concern its moment keep their defaults."""

    moment: Moment
    name: str  # the host's own name for the event
    cwd: str
    launch_folder: str  # where the session started, which may be a subfolder of the project
    session: str = ""
    agent: str = ""  # set within a subagent

    # The host caps each hook, so a long briefing comes through several. None: it comes whole.
    part: Optional[int] = None
    resumed: bool = False  # session_start: the context still holds what it was told before
    compacted: bool = False  # the context has been, and no event told of it
    prompt: str = ""
    files: Sequence[FileUse] = ()  # at a prompt, those that the user attached
    command: str = ""
    output: str = ""  # after_command: what it printed, errors included
    failed: bool = False  # after_command
    forced: bool = False  # stop: this turn was itself forced by a stop hook

    @property
    def facts(self) -> SessionFacts:
        """What is known of the context in which this happens."""
        return SessionFacts(self.session, self.agent)


class Reply(NamedTuple):
    """A hook's answer. There is no way to allow something, as that would skip the user's prompt."""

    context: str = ""  # for the model
    denial: str = ""  # refuses the action, or at `stop` forces another turn; for the model
    notice: str = ""  # for the user
    question: str = ""  # lets the action go ahead only if the user agrees; for the user

    def joined(self, other: "Reply") -> "Reply":
        """Return one reply that says both."""
        return Reply(*("\n\n".join(filter(None, texts)) for texts in zip(self, other)))


SILENCE = Reply()


class FileFields(NamedTuple):
    """What a host's tools for reading, writing and editing a file call their arguments."""

    path: str
    content: str
    old: str
    new: str
    everywhere: str = ""

    def uses(self, arguments: Payload, cwd: str, *, is_read: bool) -> list[FileUse]:
        """Return what a call of such a tool does to its file, if it names one."""
        named = arguments.text(self.path)
        if not named or "\0" in named:
            return []
        path = os.path.join(cwd, named)
        if is_read:
            return [FileUse(path, "read")]
        if arguments.has_text(self.content):
            return [FileUse(path, "write", arguments.text(self.content))]
        replacements = [
            Replacement(edit.text(self.old), edit.text(self.new), edit.flag(self.everywhere))
            for edit in arguments.parts("edits") or [arguments]
        ]
        return [FileUse(path, "replace", replacements=replacements)]
