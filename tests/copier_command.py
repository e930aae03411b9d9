"""Copier's command line in this process, which saves the half second that it takes to import."""

import contextlib
import os
import tempfile

from copier.__main__ import CopierApp
from plumbum import local


def run_copier(folder, arguments):
    """Return the exit code, and what Copier and its tasks printed."""
    with tempfile.TemporaryFile("a+", buffering=1, encoding="utf-8", errors="replace") as output:
        with local.cwd(folder), local.env(), _printing_to(output):
            local.env.clear()  # plumbum has a copy of the environment, from when it was imported
            local.env.update(os.environ)
            _, code = CopierApp.run(["copier", *map(str, arguments)], exit=False)
        output.seek(0)
        return code, output.read()


@contextlib.contextmanager
def _printing_to(file):
    """Tasks inherit the descriptors, whatever `sys.stdout` is."""
    with contextlib.ExitStack() as undo:
        undo.enter_context(contextlib.redirect_stdout(file))
        undo.enter_context(contextlib.redirect_stderr(file))
        for descriptor in (1, 2):
            saved = os.dup(descriptor)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, descriptor)
            os.dup2(file.fileno(), descriptor)
        yield
