"""Keeping git from running any program of the user's while a command is replayed."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from memtoad.git import Git

_VARIABLE = "GIT_CONFIG_PARAMETERS"  # how git hands `-c` on; it outranks every file
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "core.splitIndex=false",  # it would write beside the real index
    "core.looseCompression=0",  # the objects are thrown away
)


@contextlib.contextmanager
def quiet_git(git: Git) -> Iterator[None]:
    """Set the environment, so that this holds for every git that any module starts meanwhile."""
    settings = list(_SETTINGS)
    for key in git.paths("config", "--name-only", "--get-regexp", r"^(hook|filter)\..*\."):
        section = key.rpartition(".")[0]
        if key.startswith("hook."):
            settings.append(f"{section}.enabled=false")
        else:  # git fails on a file that needs this filter, and so the prediction ends
            settings += [f"{section}.clean=", f"{section}.process=", f"{section}.required=true"]
    quoted = ["'" + setting.replace("'", r"'\''") + "'" for setting in settings]
    before = os.environ.get(_VARIABLE, "")
    os.environ[_VARIABLE] = " ".join([before, *quoted]).strip()
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before
        if not before:
            del os.environ[_VARIABLE]
