"""A look at a file that may never be edited, and so must not be refused for its encoding."""

from __future__ import annotations

from memtoad import files
from memtoad.project import Project


def peek(project: Project, name: str) -> str:
    """Return the text as far as it is UTF-8. A missing or hidden file is empty."""
    if files.is_masked(project.path(name)):
        return ""
    return (files.read_bytes(project.path(name)) or b"").decode("utf-8", "replace")
