"""Which folder can hold the diary without disturbing the project."""

from __future__ import annotations

import glob
import os
import posixpath
import shlex
from collections.abc import Iterator

from memtoad.config import Config
from memtoad.findings import Finding, Level
from memtoad.install import builds, peek
from memtoad.project import DiaryFiles, Project

FOLDERS = ("diary", "docs/diary", ".diary")  # the best first
# The settings of generators that publish every markdown file in a folder, ignored or not.
_SITES_OF_THE_ROOT = ("_config.y*ml", ".vitepress/config.*")
_SITES_OF_DOCS = (
    *("mkdocs.y*ml", "zensical.toml", "docusaurus.config.*", "docs/conf.py"),
    *(f"docs/{pattern}" for pattern in _SITES_OF_THE_ROOT),
)
# People keep such files beside a diary, and they do no harm there.
_NOTES = (".md", ".txt", ".rst", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".bak", ".orig")


def findings(project: Project) -> Iterator[Finding]:
    """Find a diary that lies among the project's code, changes its build or joins its site."""
    folder = project.config.diary_dir
    if project.config.is_traceless:  # the diary is not in the work tree
        return
    code = [name for name in _other_files(project, folder) if not name.lower().endswith(_NOTES)]
    level: Level = "error"
    if code:
        cause = f"The diary shares its folder with the project's own {code[0]}"
    elif builds.setuptools_discovers(project, folder):
        cause = f"setuptools takes {folder}/ for a package, which breaks the project's build"
    elif project.ignored_diary_files and (site := _site_that_reads(project, folder)):
        level = "warning"  # it may leave the folder out in a way that is not read here
        cause = f"The site of {site} would publish {project.diary.session}, which is private"
    else:
        return
    command = f"uvx copier update --trust --defaults -d diary_dir={free_folder(project)}"
    if project.config.answers_file != Config().answers_file:
        command += f" -a {shlex.quote(project.config.answers_file)}"
    yield Finding(level, "diary_dir", f"{cause}. Move the diary with `{command}`.")


def file_in_the_way(project: Project, folder: str) -> str:
    """Return the file that has the name of this folder or of one above it, if there is one."""
    while folder and not os.path.isfile(project.path(folder)):
        folder = posixpath.dirname(folder)
    return folder


def free_folder(project: Project) -> str:
    """Return the best folder that has no `obstacle`, or else the hidden one."""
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
    if site := _site_that_reads(project, folder):
        return f"the site of {site} would publish {folder}/"
    return ""


def _site_that_reads(project: Project, folder: str) -> str:
    """Return a site's settings file. One that names the folder is taken to exclude it."""
    if folder.startswith("."):
        return ""
    for pattern in _SITES_OF_THE_ROOT + (_SITES_OF_DOCS if folder.startswith("docs/") else ()):
        for path in sorted(glob.glob(os.path.join(glob.escape(project.root), pattern))):
            name = project.relative(path) or path
            if posixpath.basename(folder) not in peek(project, name):
                return name
    return ""


def _other_files(project: Project, folder: str) -> list[str]:
    """Return what a folder holds besides a diary and hidden files."""
    names = []
    for place, folders, file_names in os.walk(project.path(folder)):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        paths = [os.path.join(place, name) for name in file_names if not name.startswith(".")]
        names += [project.relative(path) or path for path in paths]
    return sorted(set(names) - set(DiaryFiles.within(folder)))
