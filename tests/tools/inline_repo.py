"""Running the installed command in the test's own process, which saves loading its libraries."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest import mock

from memtoad import cli
from memtoad_tools.cli import COMMANDS
from tests.support import Repo

_PROGRAM = (sys.executable, "-m", "memtoad_tools")


class InlineRepo(Repo):
    """A `Repo` whose Memtoad commands start no interpreter."""

    def __init__(self, root):
        super().__init__(root, _PROGRAM)

    def run(self, *args, stdin="", cwd="", **env):
        argv = [str(word) for word in args]
        out = _stream()
        err = _stream()
        with (
            chdir(self.root / cwd),
            mock.patch.dict(os.environ, env),
            mock.patch.object(sys, "stdin", _stream(stdin)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            code = cli.main(argv, COMMANDS)
        return subprocess.CompletedProcess(argv, code, _written(out), _written(err))

    def as_subprocess(self):
        """Return the same folder, for a test that needs processes of their own."""
        return Repo(self.root, _PROGRAM)


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", write_through=True)


def _written(stream):
    return stream.buffer.getvalue().decode()
