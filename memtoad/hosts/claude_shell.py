"""The shell in which Claude Code runs an agent's commands, a subagent's included."""

from __future__ import annotations

import os

from memtoad import files

# Names a script that the host runs before each command. Only a SessionStart hook is given it.
STARTUP_VARIABLE = "CLAUDE_ENV_FILE"
_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"


def session() -> str:
    """Return the session that started this process, or nothing outside one."""
    return os.environ.get(_SESSION_VARIABLE, "")


def leave() -> None:
    """Forget the session. Another agent that was started from its shell has a shell of its own."""
    os.environ.pop(_SESSION_VARIABLE, None)


def define(definition: str) -> bool:
    """Add a definition to the session's shell, and say whether the host allowed for that."""
    path = os.environ.get(STARTUP_VARIABLE)
    if not path:
        return False
    script = files.read_bytes(path) or b""
    addition = b"\n" + os.fsencode(definition)
    if not script.endswith(addition):  # a resumed session has it already
        files.write_all({path: script + addition}, durable=False)
    return True
