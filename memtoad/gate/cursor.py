"""How far the recorder has counted. This is read after every command, so it runs no git."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from memtoad import files
from memtoad.hosts import claude_folders
from memtoad.project import Project, find_project
from memtoad.text import path_forms

FILE = "memtoad_last_recorded"
NO_COMMIT = "none"  # counting began before the first commit
_NAMED_FOLDERS = 8  # each one costs a search for its project
_FOLDER = r"""(?:\b(?:cd|pushd|work-tree)|\s-C|\w=) *("[^"\0]+"|'[^'\0]+'|[^\s\0;&|()"']+)"""


class Cursor(NamedTuple):
    """The file holds these two, with a space between."""

    reflog_stamp: str
    last_counted: str


def state_path(project: Project, name: str) -> str:
    """Return where one of the recorder's files lives."""
    return os.path.join(claude_folders.project_folder(project.root), name)


def read_cursor(project: Project) -> Cursor | None:
    """Return the cursor, or None before the recorder's first run."""
    data = files.read_bytes(state_path(project, FILE))
    if not data:
        return None
    stamp, _, commit = data.decode("ascii", "replace").partition(" ")
    return Cursor(stamp, commit)


def move(project: Project, stamp: str, last_counted: str) -> None:
    """Store the cursor."""
    text = f"{stamp} {last_counted or NO_COMMIT}"
    files.write_all({state_path(project, FILE): text}, durable=False)


def reflog_stamp(project: Project) -> str:
    """Return a text that changes whenever HEAD moves, or nothing when there is no reflog."""
    for name in ("logs/HEAD", "reftable/tables.list"):
        path = os.path.join(project.git_dir, name)
        if os.path.exists(path):
            status = os.stat(path)
            return f"{status.st_size}:{status.st_mtime_ns}"
    return ""


def projects_with_news(command: str, cwd: str, launch_folder: str) -> list[Project]:
    """Return the projects within a command's reach whose HEAD may have moved."""
    projects = {}
    for folder in dict.fromkeys([cwd, launch_folder, *_named_folders(command, cwd)]):
        project = find_project(folder)
        if project and project.git_dir and project.has_diary():
            projects[project.root] = project
    return [project for project in projects.values() if _has_news(project)]


def _has_news(project: Project) -> bool:
    stamp = reflog_stamp(project)
    cursor = read_cursor(project)
    return not stamp or cursor is None or cursor.reflog_stamp != stamp


def _named_folders(command: str, cwd: str) -> list[str]:
    """Guess at the folders after `cd`, `-C` and `=`. A wrong guess costs less than the parser."""
    if "git" not in command:
        return []
    folders = [cwd]
    for name in re.findall(_FOLDER, command):
        name = os.path.expanduser(name.strip("\"'").replace("$HOME", "~").replace("$PWD", cwd))
        for start in dict.fromkeys([cwd, folders[-1]]):  # an earlier `cd` may have lasted
            folder = os.path.normpath(os.path.join(start, path_forms.native(name)))
            if os.path.isdir(folder) and folder not in folders:
                folders.append(folder)
    return folders[:_NAMED_FOLDERS]
