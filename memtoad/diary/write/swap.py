"""Replacing a file that other programs may be writing, and that take no lock of ours.

Comparing and then renaming leaves a moment in which a write goes to the old file. So the old file
is held under a second name, and read again once it is out of everyone's reach.
"""

from __future__ import annotations

import contextlib
import signal
import sys
import time
from typing import NamedTuple

from memtoad import files

if sys.platform == "linux":
    import fcntl

_MOMENT_SECONDS = 0.02  # for a program that has just opened the file to write to it
_WRITER_SECONDS = 2  # for one that is known to have it open still


class ChangedError(Exception):
    """Another program changed a file, so what was planned from its text is out of date."""


class Swap(NamedTuple):
    """One replacement. `token` names its temporary files, so that a journal can find them."""

    path: str
    token: str
    content: bytes | None  # None deletes the file

    @property
    def spare(self) -> str:
        """The new file, until it is renamed."""
        return files.spare_name(self.path, f"{self.token}.new")

    @property
    def held(self) -> str:
        """The old file's second name."""
        return files.spare_name(self.path, f"{self.token}.old")

    def stage(self) -> None:
        """Write the new file beside the old one."""
        if self.content is not None:
            files.write_spare(self.spare, self.path, self.content, durable=True)

    def replace(self, expected: bytes | None, *, allow_appended: bool) -> None:
        """Put the staged file in place, if the old one still holds what is expected."""
        files.link(self.path, self.held)
        found = files.read_bytes(self.path)
        if found != expected and not (allow_appended and appended(expected, found)):
            raise ChangedError
        if self.content is not None:
            files.move(self.spare, self.path)
        elif found is not None:
            files.move(self.path, self.spare)  # unlike a removal, this is retried
            files.remove(self.spare)

    def replaced_content(self) -> bytes | None:
        """Return what the old file holds in the end, or None if it could not be held."""
        time.sleep(_MOMENT_SECONDS)
        deadline = time.monotonic() + _WRITER_SECONDS
        while _is_open_for_writing(self.held) and time.monotonic() < deadline:
            time.sleep(_MOMENT_SECONDS)
        return files.read_bytes(self.held)

    def carry_over(self, expected: bytes | None) -> None:
        """Add to the new file what was appended to the old one."""
        found = self.replaced_content()
        if found is None or found == expected:
            return
        addition = appended(expected, found)
        if not addition:
            raise ChangedError
        files.append(self.path, addition)

    def clean_up(self) -> None:
        """Delete the temporary files."""
        files.remove(self.spare)
        files.remove(self.held)


def appended(old: bytes | None, new: bytes | None) -> bytes | None:
    """Return what `new` adds to the end of `old`, or None when it differs in another way."""
    if old is None or new is None or not new.startswith(old):
        return None
    return new[len(old) :]


def _is_open_for_writing(path: str) -> bool:
    """Only Linux can tell: it grants a read lease on a file unless someone may write to it."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError), open(path, "rb") as file:
            # A lease that is broken sends a signal. Unlike the default, this one kills nobody.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            try:
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except BlockingIOError:
                return True
    return False
