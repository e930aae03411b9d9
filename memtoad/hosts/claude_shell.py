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


def provide(name: str, script: str) -> bool:
    """Put a command on the PATH of the session's shell, and say whether the host let us."""
    import shlex  # every hook loads this module, and only a session's start comes here

    startup = os.environ.get(STARTUP_VARIABLE)
    if not startup:
        return False
    folder = f"{os.path.abspath(startup)}.bin"  # it lasts as long as the session's own files
    command = os.path.join(folder, name)
    files.write_all({command: os.fsencode(script)}, durable=False)
    files.make_executable(command)
    text = files.read_bytes(startup) or b""
    addition = os.fsencode(f'\nexport PATH={shlex.quote(folder)}:"$PATH"\n')
    if addition not in text:  # a resumed session has it already
        files.write_all({startup: text + addition}, durable=False)
    return True
