"""Running a command in the test's own process. Starting one would be most of a test's time."""

import io
import subprocess
import sys
import threading

import pytest

from memtoad import cli


def run_inline(commands, folder, arguments, stdin="", **env):
    """Return what a process would have."""
    assert threading.current_thread() is threading.main_thread(), "use `as_subprocess`"
    argv = [str(word) for word in arguments]
    streams = {"stdin": _stream(stdin), "stdout": _stream(), "stderr": _stream()}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in env.items():
            patch.setenv(name, value)
        for name, stream in streams.items():
            patch.setattr(sys, name, stream)
        code = cli.main(argv, commands)
    output, errors = (streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
    return subprocess.CompletedProcess(argv, code, output, errors)


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", write_through=True)
