"""Keeping git from running any program of the user's while a command is replayed."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator

from memtoad.git import Git

_VARIABLE = "GIT_CONFIG_PARAMETERS"  # how git hands `-c` on; it outranks every file
# These are enough for a git that reads only the index and the objects.
QUIET = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "core.splitIndex=false",  # it would write beside the real index
    "core.looseCompression=0",  # the objects are thrown away
)


def without_programs(git: Git) -> list[str]:
    """Return the settings that turn off the filters and hooks which the config names."""
    settings = []
    for key in git.paths("config", "--name-only", "--get-regexp", r"^(hook|filter)\..*\."):
        section = key.rpartition(".")[0]
        if key.startswith("hook."):
            settings.append(f"{section}.enabled=false")
        else:  # git fails on a file that needs this filter, and so the prediction ends
            settings += [f"{section}.clean=", f"{section}.process=", f"{section}.required=true"]
    return settings


@contextlib.contextmanager
def in_effect(settings: Iterable[str]) -> Iterator[None]:
    """Set the environment, so that these hold for every git that any module starts meanwhile."""
    quoted = ["'" + setting.replace("'", r"'\''") + "'" for setting in settings]
    before = os.environ.get(_VARIABLE, "")
    os.environ[_VARIABLE] = " ".join([before, *quoted]).strip()
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before
        if not before:
            del os.environ[_VARIABLE]
