"""Which folder can hold the diary without disturbing the project."""

from __future__ import annotations

import os
import posixpath
import shlex
from collections.abc import Iterator

from memtoad.config import Config
from memtoad.findings import Finding
from memtoad.install import builds
from memtoad.project import DiaryFiles, Project

FOLDERS = ("diary", "docs/diary", ".diary")  # the best first
# People keep such files beside a diary, and they do no harm there.
_NOTES = (".md", ".txt", ".rst", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".bak", ".orig")


def findings(project: Project) -> Iterator[Finding]:
    """Find a diary that lies among the project's code, or that changes its build."""
    folder = project.config.diary_dir
    if project.config.is_traceless:  # the diary is not in the work tree
        return
    code = [name for name in _other_files(project, folder) if not name.lower().endswith(_NOTES)]
    if code:
        cause = f"The diary shares its folder with the project's own {code[0]}"
    elif builds.setuptools_discovers(project, folder):
        cause = f"setuptools takes {folder}/ for a package, which breaks the project's build"
    else:
        return
    command = f"uvx copier update --trust --defaults -d diary_dir={free_folder(project)}"
    if project.config.answers_file != Config().answers_file:
        command += f" -a {shlex.quote(project.config.answers_file)}"
    yield Finding("error", "diary_dir", f"{cause}. Move the diary with `{command}`.")


def file_in_the_way(project: Project, folder: str) -> str:
    """Return the file that has the name of this folder or of one above it, if there is one."""
    while folder and not os.path.isfile(project.path(folder)):
        folder = posixpath.dirname(folder)
    return folder


def free_folder(project: Project) -> str:
    """Return the best folder that has no `obstacle`, or else the last."""
    free = (folder for folder in FOLDERS if not obstacle(project, folder))
    return next(free, FOLDERS[-1])


def obstacle(project: Project, folder: str) -> str:
    """Say why a folder should not get the diary, or nothing."""
    if file := file_in_the_way(project, folder):
        return f"{file} is a file"
    if _other_files(project, folder):
        return f"{folder}/ holds the project's own files"
    if builds.setuptools_discovers(project, folder):
        return f"setuptools would take {folder}/ for a package"
    return ""


def _other_files(project: Project, folder: str) -> list[str]:
    """Return what a folder holds besides a diary and hidden files."""
    names = []
    for place, folders, file_names in os.walk(project.path(folder)):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        paths = [os.path.join(place, name) for name in file_names if not name.startswith(".")]
        names += [project.relative(path) or path for path in paths]
    return sorted(set(names) - set(DiaryFiles.within(folder)))
