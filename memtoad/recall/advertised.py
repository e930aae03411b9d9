"""The command that a briefing or a hook tells an agent to open entries with.

An allow rule matches a command's text, and a committed rule cannot hold a path of this machine.
So a session's shell gets a command with a fixed name, and the rules name that.
"""

from __future__ import annotations

import contextlib
import os
import shlex

from memtoad import build, interpreter
from memtoad.errors import MemtoadError
from memtoad.hosts import claude
from memtoad.project import CONFIG, ENGINE, Project
from memtoad.session_facts import SessionFacts

# Not `memtoad`, which would hide the installed command.
SHORT_COMMAND = "memtoad-diary"
# An agent that has moved to another work tree means the diary there.
_SCRIPT = """\
#!/bin/sh
root=$(git rev-parse --show-toplevel 2>/dev/null)/{prefix} &&
  {{ [ -f "$root/{config}" ] || [ "$(git rev-parse --git-common-dir)" -ef {shared} ]; }} ||
  root={root}
exec {engine} -C "$root" "$@"
"""


def command_for(project: Project) -> str:
    """Return the words before `show` or `search`. In a hook, they work from any folder."""
    if claude.shell_session() and _key(project) in _shell_record():
        return SHORT_COMMAND
    return interpreter.typed or full_command(project)


def full_command(project: Project) -> str:
    """Return the words that run Memtoad on this very work tree, from any folder and shell."""
    return f"{_engine_command(project)} -C {shlex.quote(project.root)}"


def provide_short_command(project: Project) -> None:
    """Provide the command to a session that is starting, if its host lets us."""
    # On Windows the agent may use PowerShell, which would not run the script.
    if not claude.shell_session() or os.name == "nt":
        return
    is_private = project.config.gitignore_mode == "private"  # other work trees have no config
    script = _SCRIPT.format(
        prefix=shlex.quote(project.prefix),
        config=CONFIG,
        shared=shlex.quote(project.common_git_dir if is_private else ""),
        root=shlex.quote(project.root),
        engine=_engine_command(project),
    )
    with contextlib.suppress(MemtoadError, OSError):  # the full command is advertised instead
        if claude.provide_command(SHORT_COMMAND, script):
            _shell_record().add_new([_key(project)])


def _engine_command(project: Project) -> str:
    engine = project.installation.path(ENGINE)
    if not os.path.isfile(os.path.join(engine, "__main__.py")):
        engine = build.FOLDER
    return f"{interpreter.command()} {shlex.quote(engine)}"


def _shell_record() -> SessionFacts:
    """Later hooks cannot see the shell, so they learn here what it was given."""
    return SessionFacts(claude.shell_session(), "shell")


def _key(project: Project) -> str:
    """Name a project alike in every work tree of its repository."""
    if not project.git_dir:
        return project.root
    return f"{project.common_git_dir} {project.prefix}"
