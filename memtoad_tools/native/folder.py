"""Finding a project's memory folder the way that Claude Code does."""

import json
import os

from memtoad import files
from memtoad.hosts import claude_folders
from memtoad.project import Project

_SETTING = "autoMemoryDirectory"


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
    if not project.git_dir or not os.path.isfile(os.path.join(project.git_dir, "commondir")):
        return project.top or root
    shared = os.path.realpath(project.common_git_dir)
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared


def _setting(path: str) -> str:
    try:
        settings = json.loads(files.read_bytes(path) or b"{}")
    except (ValueError, RecursionError):
        return ""  # the host skips a settings file that it cannot parse
    value = settings.get(_SETTING) if isinstance(settings, dict) else None
    return value if isinstance(value, str) else ""
