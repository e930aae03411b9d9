"""How git calls Memtoad, as a merge driver or from a hook.

Git lets no branch choose what runs on a merge or a commit, and neither may we. So whatever is
registered inside `.git` runs a copy of the engine that is kept there.
"""

from __future__ import annotations

import os
import shlex
import zlib
from typing import NamedTuple

from memtoad import build, files, interpreter
from memtoad.install import engine_copy
from memtoad.project import ENGINE, Project

KEPT = "engine"  # in the clone's state
_RUNNING = (engine_copy.ARCHIVE, engine_copy.LAUNCHER)

_MERGE = "merge --marker-size %L %O %A %B"
_PLAIN_MERGE = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"


class Start(NamedTuple):
    """Shell words that run Memtoad, once `test` has succeeded in the same shell."""

    test: str
    words: str

    def call(self, arguments: str, otherwise: str) -> str:
        """A branch or a machine without Memtoad must still merge and commit."""
        return f"if {self.test}; then {self.words} {arguments}; else {otherwise}; fi"


def config_name(project: Project) -> str:
    """Return the project's name in git's config, which all projects of a repository share."""
    if not project.prefix:
        return "memtoad"
    return f"memtoad-{zlib.crc32(os.fsencode(project.prefix)):08x}"


def program(project: Project) -> str:
    """Return how this machine starts the kept engine."""
    return f"{interpreter.command()} {_kept_folder(project)}"


def start_kept(project: Project) -> Start:
    """Return how git starts the kept engine, from the top of the work tree."""
    return _with_any_python(_kept_folder(project))


def start_for_team(project: Project) -> Start:
    """Return the same for a tracked file, which a branch could change anyway."""
    if project.config.delivery == "plugin":
        return start_kept(project)
    return _with_any_python(shlex.quote(project.prefix + ENGINE))


def is_engine_kept(project: Project) -> bool:
    """Say whether the clone's copy is the engine that the project uses now."""
    if project.config.delivery == "plugin":  # the plugin and the installed command may differ
        return all(os.path.exists(_kept_path(project, name)) for name in _RUNNING)
    for name in _RUNNING:
        kept = files.read_bytes(_kept_path(project, name))
        if kept is None or kept != files.read_bytes(project.path(name)):
            return False
    return True


def keep_engine(project: Project) -> None:
    """Copy the project's engine into the clone. A damaged one does not replace a sound one."""
    if project.config.delivery == "plugin":
        copies = engine_copy.packaged(build.FOLDER)
    elif engine_copy.matches_hash(project):
        copies = {name: files.read_bytes(project.path(name)) or b"" for name in _RUNNING}
    else:
        return
    files.write_all({_kept_path(project, name): copies[name] for name in _RUNNING})


def _kept_path(project: Project, name: str) -> str:
    return os.path.join(project.common_path(KEPT), os.path.basename(name))


def _kept_folder(project: Project) -> str:
    """The clone may be moved, so git is asked where it is."""
    within = os.path.relpath(project.common_path(KEPT), project.common_git_dir)
    return f'"$(git rev-parse --git-common-dir)"/{shlex.quote(within.replace(os.sep, "/"))}'


def _with_any_python(folder: str) -> Start:
    words = f"$memtoad_python {folder}"
    # Double quotes stay readable when the script is itself put in single ones.
    names = " ".join(f'"{name}"' for name in interpreter.NAMES)
    answers = f"{words} --version >/dev/null 2>&1"
    return Start(f"for memtoad_python in {names}; do {answers} && break; done", words)


def merge_driver(project: Project) -> str:
    """Return the driver, or nothing in private mode, where git never merges the diary."""
    if project.config.gitignore_mode == "private":
        return ""
    return start_kept(project).call(_MERGE, otherwise=_PLAIN_MERGE)


def merge_attributes(project: Project) -> list[str]:
    """Return the lines that give the driver to each diary file that is tracked."""
    tracked = [name for name in project.diary if name not in project.ignored_diary_files]
    return [f"{name} merge={config_name(project)}" for name in tracked]
