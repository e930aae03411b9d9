"""The hosts. To add one, write `memtoad/hosts/NAME.py` with a `HOST`, and name it here."""

from __future__ import annotations

import importlib

from memtoad.hosts.host import Host

DEFAULT = "claude"
NAMES = (
    "claude",
    "codex",
    "gemini",
    "copilot",
    "opencode",
)


def load(name: str) -> Host:
    """Return one of `NAMES`. Only its adapter is imported, since a hook waits for each import."""
    host: Host = importlib.import_module(f"memtoad.hosts.{name}").HOST
    return host


def every() -> list[Host]:
    """Return all hosts."""
    return [load(name) for name in NAMES]
