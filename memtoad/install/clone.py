"""What git cannot carry to a teammate: this clone's merge driver and its optional git hook."""

from __future__ import annotations

import os
import re
import shlex
import zlib

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import ENGINE, Project

_MOVED = ".before-memtoad"
_SHELL_SCRIPT = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
_OWN_HOOK = b"#!/bin/sh\n"
_CHAIN = rb"""old="$0.before-memtoad"
[ -x "$old" ] || exit 0
grep -qE 'basename|0##|argv\[0\]' "$old" || exec "$old" "$@"
# That hook acts on its own name, so it is called by that name.
link=$(mktemp -d)/pre-commit
ln -s "$(cd "$(dirname "$old")" && pwd)/pre-commit.before-memtoad" "$link" && "$link" "$@"
status=$?
rm -r "$(dirname "$link")"
exit $status
"""


def driver_name(project: Project) -> str:
    """Return the project's name in git's config, which all projects of a repository share."""
    return f"memtoad-{zlib.crc32(os.fsencode(project.prefix)):08x}" if project.prefix else "memtoad"


def _guarded(project: Project, arguments: str, otherwise: str) -> str:
    """Run Memtoad only where it starts, so that a branch or machine without it still works."""
    own = project.config.delivery == "project"
    command = f"python3 {shlex.quote(project.prefix + ENGINE)}" if own else "memtoad"
    run = f"{command} {arguments}"
    return f"if {command} --version >/dev/null 2>&1; then {run}; else {otherwise}; fi"


class Clone:
    """The changes that this clone needs, to have Memtoad or to be without it."""

    def __init__(self, project: Project, *, installed: bool = True) -> None:
        self._project = project
        self._settings: dict[str, str] = {}
        self._driver = f"merge.{driver_name(project)}.driver"
        self._switch = f"{driver_name(project)}.gitHook"
        self._hook = ""
        self._old: bytes | None = None
        self._new: bytes | None = None
        if not project.git_dir:
            return
        listed = project.git.paths("config", "--local", "--list")
        present = dict(line.partition("\n")[::2] for line in listed)
        config = project.config
        fallback = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
        driver = _guarded(project, "merge --marker-size %L %O %A %B", fallback)
        wanted = {
            self._driver: driver if installed and config.gitignore_mode != "private" else "",
            self._switch: "true" if installed and config.git_hook else "",
        }
        self._settings = {k: v for k, v in wanted.items() if present.get(k.lower(), "") != v}
        if config.git_hook or self._switch in self._settings:
            self._plan_hook(bool(wanted[self._switch]))

    def _plan_hook(self, wanted: bool) -> None:
        project = self._project
        self._hook = project.path(project.git.ask("rev-parse", "--git-path", "hooks/pre-commit"))
        self._old = old = files.read_bytes(self._hook)
        title = f"# Memtoad {project.prefix}".rstrip()
        block = re.escape(os.fsencode(title)) + rb"\r?\n.*?^# End Memtoad\r?\n"
        bare = re.sub(b"(?ms)^" + block, b"", old or b"")
        # The hooks folder may serve other repositories, whose code must not run uninvited.
        folder = f"-C {shlex.quote(project.prefix)} " if project.prefix else ""
        check = _guarded(project, f"{folder}check --staged --quiet || exit 1", ":")
        switch = f'[ "$(git config --local {self._switch})" != true ] ||'
        ours = os.fsencode(f"{title}\n{switch} {check}\n# End Memtoad\n")
        shebang = _SHELL_SCRIPT.match(bare)
        if not wanted:
            self._new = None if bare in (b"", _OWN_HOOK + _CHAIN) else bare
        elif old and ours in old:
            self._new = old
        elif shebang and os.access(self._hook, os.X_OK) and not os.path.islink(self._hook):
            self._new = shebang[0] + ours + bare[shebang.end() :]  # before it can `exec` or `exit`
        elif old and not old.endswith(_CHAIN) and os.path.lexists(self._hook + _MOVED):
            raise MemtoadError(
                "in_the_way",
                f"{self._hook} was replaced, and your earlier hook is still in {_MOVED} beside it. "
                "Delete or rename the one that you no longer need.",
            )
        else:
            self._new = _OWN_HOOK + ours + _CHAIN
        if self._new != old:
            files.require_writable(self._hook)

    def changed(self) -> dict[str, str]:
        """Map each thing that differs to `set`, `updated` or `removed`."""
        names = {self._driver: "merge driver", self._switch: "git hook switch"}
        found = {
            f"this clone's {names[key]}": "set" if value else "removed"
            for key, value in self._settings.items()
        }
        if self._new != self._old:
            name = self._project.relative(self._hook) or self._hook
            found[name] = "removed" if self._new is None else "updated" if self._old else "created"
        return found

    def write(self) -> None:
        """Make the changes. A hook that we cannot extend is moved aside and called from ours."""
        for key, value in self._settings.items():
            self._project.git.run(
                "config", "--local", *((key, value) if value else ("--unset-all", key))
            )
        if self._new == self._old:
            return
        chained = self._new is not None and self._new.endswith(_CHAIN)
        if chained and self._old is not None and not self._old.endswith(_CHAIN):
            files.move(self._hook, self._hook + _MOVED)
        files.write_all({self._hook: self._new})
        if chained:
            files.make_executable(self._hook)
        elif self._new is None and os.path.lexists(self._hook + _MOVED):
            files.move(self._hook + _MOVED, self._hook)
