"""Where the page may be written."""

import os
from pathlib import Path

from memtoad.errors import UsageError
from memtoad.project import Project
from memtoad.text import path_forms


def chosen_path(project: Project, output: str) -> str:
    """Return the file that `--output` names, unless a page cannot or must not go there."""
    advice = "Give --output a file, such as report.html."
    if output.strip() in ("", "-"):
        raise UsageError(f"The page needs a file's name. {advice}")
    path = os.path.abspath(os.path.expanduser(path_forms.native(output)))
    if output.endswith(("/", os.sep)) or os.path.isdir(path):
        raise UsageError(f"{output} is a folder. {advice}")
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{output} is not a regular file. {advice}")
    for parent in Path(path).parents:
        if parent.is_file():
            raise UsageError(f"{parent} is a file, so nothing can go into it. {advice}")
    if _is_diary_file(project, path):
        raise UsageError(f"{output} is a diary file, which the page must not replace. {advice}")
    return path


def _is_diary_file(project: Project, path: str) -> bool:
    """Going by the name also protects the diary of another project or work tree."""
    target = os.path.realpath(path)
    for name in project.diary:
        if os.path.basename(target).casefold() == os.path.basename(name):
            return True
        if target == os.path.realpath(project.diary_path(name)):
            return True
    return False
