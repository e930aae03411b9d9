"""The failures that Memtoad explains to the user."""

from __future__ import annotations


class MemtoadError(Exception):
    """A refusal. The message names the cause and the next step; the code is for programs."""

    exit_code = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class UsageError(MemtoadError):
    """A command was called wrongly."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__("usage", message)
