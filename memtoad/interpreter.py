"""The name under which this machine has a Python that can run the engine."""

from __future__ import annotations

import os
import sys
from functools import lru_cache

# In the order that they are tried, here and in hook.sh. On Windows, `python3` is often
# missing, or a stub that points to the Store.
NAMES = ("python3", "python", "py -3")
USUAL = NAMES[0]
_LAUNCHED_AS = "MEMTOAD_PYTHON"  # set by hook.sh

typed = ""  # the words with which someone started Memtoad, if advice can repeat them


def command() -> str:
    """Return the words that start Python, for a command that someone is told to run."""
    if os.environ.get(_LAUNCHED_AS) in NAMES:
        return os.environ[_LAUNCHED_AS]
    if os.path.basename(sys.executable) == USUAL:
        return USUAL
    return first_working() or USUAL


@lru_cache(maxsize=1)
def first_working() -> str | None:
    """Return the name that the hooks will settle on, if any."""
    for name in NAMES:
        if not failure(name, "import sys; assert sys.version_info >= (3, 9)"):
            return name
    return None


def failure(name: str, program: str) -> str:
    """Return why a Python cannot run a program, or nothing if it can."""
    # These cost half an interpreter start, and a launched hook never comes here.
    import shutil
    import subprocess

    executable, *options = name.split()
    path = shutil.which(executable)  # Windows would look beside the running Python before PATH
    if path is None:
        return "it is not on PATH"
    argv = [path, *options, "-I", "-S", "-c", program]
    try:
        done = subprocess.run(argv, input="", capture_output=True, errors="replace", check=False)
    except OSError as error:
        return str(error)
    if done.returncode == 0:
        return ""
    return done.stderr.strip().rpartition("\n")[2].rstrip(".") or "it fails"
