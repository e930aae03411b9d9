"""Finding a project's memory folder the way that Claude Code does."""

import json
import os

from pydantic import BaseModel, Field

from memtoad import files
from memtoad.hosts import claude_folders
from memtoad.project import Project


class _Settings(BaseModel):
    moved_to: str = Field(default="", alias="autoMemoryDirectory")


def memory_folder(root: str) -> str:
    """Return the memory folder of a session that starts in `root`. It need not exist."""
    root = os.path.realpath(root)
    main = _main_root(root)
    by_precedence = (
        os.path.join(main, ".claude", "settings.local.json"),
        os.path.join(root, ".claude", "settings.local.json"),
        os.path.join(root, ".claude", "settings.json"),
        os.path.join(claude_folders.config_folder(), "settings.json"),
    )
    moved = next(filter(None, map(_setting, by_precedence)), "")
    if moved.startswith("~/"):
        moved = os.path.expanduser(moved)
    # Given a relative path, the host uses its default folder, not the next file's setting.
    if not os.path.isabs(moved):
        moved = os.path.join(claude_folders.project_folder(main), "memory")
    return os.path.abspath(moved)


def _main_root(root: str) -> str:
    """All work trees and subfolders of a repository share one memory."""
    project = Project.at(root)
    if not project.is_linked:
        return project.top or root
    shared = os.path.realpath(project.common_git_dir)
    if os.path.basename(shared) == ".git":
        return os.path.dirname(shared)
    return shared  # a bare repository has no main work tree


def _setting(path: str) -> str:
    try:
        return _Settings.model_validate(json.loads(files.read_bytes(path) or b"{}")).moved_to
    except (ValueError, RecursionError):
        return ""  # the host skips a settings file that it cannot parse
