"""What must hold before a project is set up or updated."""

import os
import stat
from pathlib import Path

import yaml

from memtoad import files, symlinks
from memtoad.config import Config
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project, find_project
from memtoad_tools.wizard.questions import Answers


def repository(folder: str) -> Project:
    """Return the project in a folder of a working git repository."""
    if not os.path.isdir(folder):
        raise MemtoadError(
            "no_folder", f"{folder} is not a folder. Check the name, or make it with `git init`."
        )
    project = Project.at(folder)
    code, _, errors = project.git.call("rev-parse", "--show-toplevel")
    if not project.git_dir:
        raise MemtoadError(
            "not_a_repository",
            f"{project.root} is not in a git repository, and the diary lives in git. "
            "Run `git init` there first.",
        )
    if code:
        cause = errors.partition("\n")[0].removeprefix("fatal: ")
        raise MemtoadError("git_failed", f"git cannot work in {project.root}: {cause}. Fix that.")
    return project


def enclosing_project(folder: str) -> Project:
    """Return the project that a folder belongs to."""
    project = repository(folder)
    return find_project(project.root) or project


def old_config(project: Project) -> Config:
    """Return the installed configuration. A damaged one reads as none: an update replaces it."""
    try:
        return project.config
    except MemtoadError:
        return Config()


def answers_name(project: Project, given: str | None) -> str:
    """Return the answers file's name within the project."""
    if given is None:
        return old_config(project).answers_file
    name = project.relative(project.path(given))
    if not name or os.path.isabs(given):
        raise UsageError(f"The answers file {given} must be a relative path inside the project.")
    return name


def recorded_answers(project: Project, name: str) -> Answers | None:
    """Return what an earlier run recorded, or None when the file is missing or not Memtoad's."""
    try:
        answers = yaml.safe_load(files.read_text(project.path(name)) or "") or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}:{mark.line + 1}" if mark else name
        raise MemtoadError(
            "bad_answers", f"{place}: this is not valid YAML. Mend it, or restore it from git."
        ) from None
    if not isinstance(answers, dict):
        raise MemtoadError(
            "bad_answers", f"{name} does not hold Copier's answers. Restore it from git."
        )
    return answers if "installed_skills" in answers else None


def require_clean(project: Project) -> None:
    """Refuse uncommitted work, which an update's changes could not be told from."""
    _, lines = project.git.status(project.prefix)
    if names := [line.path for line in lines]:
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        raise MemtoadError(
            "dirty_tree",
            f"The project has uncommitted changes ({', '.join(names[:3])}{more}). "
            "Commit or stash them, so that the update can be reviewed alone.",
        )


def require_room(project: Project, name: str) -> None:
    """Refuse a file that could not be written."""
    path = Path(project.path(name))
    symlinks.require_followable(project, str(path))
    if path.is_dir():
        raise MemtoadError("in_the_way", f"{name} is a folder, not a file. Rename it.")
    files.require_writable(str(path))
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    if not folder.is_dir():
        raise MemtoadError("in_the_way", f"{folder} is not a folder. Rename it.")
    # The mode is checked too, because root may write anywhere.
    if not (folder.stat().st_mode & stat.S_IWUSR and os.access(folder, os.W_OK)):
        raise MemtoadError(
            "read_only", f"{folder} is read-only. Make it writable (chmod u+w) and try again."
        )
