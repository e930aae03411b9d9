"""The hosts. To add one, write `memtoad/hosts/NAME.py` with a `HOST`, and name it here."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Optional

from memtoad.hosts.messages import Event, Moment, Payload, Reply

DEFAULT = "claude"
NAMES = (
    "claude",
    "codex",
    "gemini",
    "copilot",
    "opencode",
)
# Names the guards that an agent's command may weaken. It stands before the program, where an
# option would not, so no allow rule for a command of ours matches and a hook can see it coming.
WEAKEN_VARIABLE = "MEMTOAD_WEAKEN"


class Hook(NamedTuple):
    """One group in a host's JSON hook file. The installer words the command that it runs."""

    moment: Moment  # by which the installer leaves out what a project's answers turn off
    event: str  # the host's own name for it
    matcher: str = ""
    timeout: int = 20  # in the host's own unit
    options: Mapping[str, int] = {}  # further fields, to stand beside the command


class Host(NamedTuple):
    """An agent that Memtoad works in. Paths are relative to the project."""

    name: str  # in the `agents` answer, as a hook's argument, and of the adapter's module
    title: str  # as people write it
    read_event: Callable[[Payload], Optional[Event]]  # None: Memtoad has no part in this one
    write_reply: Callable[[Event, Reply], str]  # returns what the hook prints
    signs: Sequence[str]  # files and folders that show that a project uses it
    skills_folder: str
    instruction_file: str
    falls_back_on_claude_md: bool = False  # so creating its own file would silence CLAUDE.md
    hook_file: str = ""  # none when it runs the hooks of Claude Code
    hooks: Sequence[Hook] = ()  # merged into the hook file, under "hooks"
    windows_field: str = ""  # of a hook, for the line that it runs in place of ours on Windows
    hook_text: str = ""  # in place of those: the whole of a hook file that is ours alone
    # Where no session start follows a compaction: the moments that can carry a whole briefing.
    briefs_again_at: Sequence[Moment] = ()
    can_ask: bool = False  # a hook can make it put a tool call to the user
    approval: str = ""  # what a user has to do before the hooks run, as a sentence


def load(name: str) -> Host:
    """Return one of `NAMES`. Only its adapter is imported, since a hook waits for each import."""
    host: Host = importlib.import_module(f"memtoad.hosts.{name}").HOST
    return host


def every() -> list[Host]:
    """Return all hosts."""
    return [load(name) for name in NAMES]
