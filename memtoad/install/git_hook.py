"""The optional `pre-commit` hook, which applies the gate to people's commits.

A shell script that is already there gets a section of ours. Any other hook is moved aside and
called from a script of ours.
"""

from __future__ import annotations

import os
import re
import shlex
from typing import NamedTuple

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.install.git_commands import call_memtoad, config_name
from memtoad.project import Project

_MOVED = ".before-memtoad"
_SHELL_SHEBANG = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
_OUR_SHEBANG = b"#!/bin/sh\n"
# The hooks folder may serve other repositories, whose code must not run uninvited. So the
# section does nothing until the clone's own config switches it on.
_SECTION = """\
{title}
[ "$(git config --local {switch})" != true ] || {check}
# End Memtoad
"""
_CALL_MOVED_HOOK = rb"""old="$0.before-memtoad"
[ -x "$old" ] || exit 0
grep -qE 'basename|0##|argv\[0\]' "$old" || exec "$old" "$@"
# That hook acts on its own name, so it is called by that name.
link=$(mktemp -d)/pre-commit
ln -s "$(cd "$(dirname "$old")" && pwd)/pre-commit.before-memtoad" "$link" && "$link" "$@"
status=$?
rm -r "$(dirname "$link")"
exit $status
"""


class HookEdit(NamedTuple):
    """The script before and after. None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None


def config_key(project: Project) -> str:
    """Return the key that switches the hook on for this clone."""
    return f"{config_name(project)}.gitHook"


def hook_path(project: Project) -> str:
    """Return where git looks for the hook."""
    return project.path(project.git.ask("rev-parse", "--git-path", "hooks/pre-commit"))


def plan_hook(project: Project, *, wanted: bool) -> HookEdit | None:
    """Return the edit that adds or removes our section, if one is needed."""
    path = hook_path(project)
    old = files.read_bytes(path)
    new: bytes | None
    if wanted:
        new = _with_section(project, path, old or b"")
    else:
        new = _without_section(project, old or b"")
        if new in (b"", _OUR_SHEBANG + _CALL_MOVED_HOOK):
            new = None
    if new == old:
        return None
    files.require_writable(path)
    return HookEdit(path, old, new)


def write_hook(edit: HookEdit) -> None:
    """Write the script, and move the user's own hook aside or back."""
    moved = edit.path + _MOVED
    if _is_our_script(edit.new) and edit.old is not None and not _is_our_script(edit.old):
        files.move(edit.path, moved)
    files.write_all({edit.path: edit.new})
    if _is_our_script(edit.new):
        files.make_executable(edit.path)
    elif edit.new is None and os.path.lexists(moved):
        files.move(moved, edit.path)


def _with_section(project: Project, path: str, script: bytes) -> bytes:
    section = _section(project)
    if section in script:
        return script
    rest = _without_section(project, script)
    shebang = _SHELL_SHEBANG.match(rest)
    if shebang and os.access(path, os.X_OK) and not os.path.islink(path):
        return shebang[0] + section + rest[shebang.end() :]  # before it can `exec` or `exit`
    if script and not _is_our_script(script) and os.path.lexists(path + _MOVED):
        raise MemtoadError(
            "in_the_way",
            f"{path} was replaced, and your earlier hook is still in {_MOVED} beside it. "
            "Delete or rename the one that you no longer need.",
        )
    return _OUR_SHEBANG + section + _CALL_MOVED_HOOK


def _without_section(project: Project, script: bytes) -> bytes:
    title = re.escape(os.fsencode(_title(project)))
    return re.sub(rb"(?ms)^" + title + rb"\r?\n.*?^# End Memtoad\r?\n", b"", script)


def _section(project: Project) -> bytes:
    arguments = "check --staged --quiet || exit 1"
    if project.prefix:
        arguments = f"-C {shlex.quote(project.prefix)} {arguments}"
    check = call_memtoad(project, arguments, otherwise=":")
    section = _SECTION.format(title=_title(project), switch=config_key(project), check=check)
    return os.fsencode(section)


def _title(project: Project) -> str:
    """Each project of a repository has a section of its own."""
    return f"# Memtoad {project.prefix}".rstrip()


def _is_our_script(script: bytes | None) -> bool:
    return script is not None and script.endswith(_CALL_MOVED_HOOK)
