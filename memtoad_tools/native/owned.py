"""The memory folders that a command works on, and the projects that they belong to."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.project import Project, find_project
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.scope import MachineScope


@dataclass(frozen=True)
class OwnedFolder:
    """A memory folder, with each project on this machine that has a diary and uses it."""

    folder: str
    projects: list[Project]


def current_folder() -> str:
    """Return the memory folder of the project that the command was started in."""
    here = os.getcwd()
    project = find_project(here)
    if project:
        return memory_folder(project.root)
    return memory_folder(Project.at(here).top or here)


def owned_folders(scope: MachineScope) -> list[OwnedFolder]:
    """Return the memory folder of each project that Claude Code knows and the scope allows."""
    home = os.path.abspath(os.path.join(claude_folders.config_folder(), "projects"))
    slugs = sorted(os.listdir(home)) if os.path.isdir(home) else []
    found: dict[str, OwnedFolder] = {}
    for slug in filter(scope.allows, slugs):
        for folder, roots in sorted(_roots_by_folder(home, slug).items()):
            owned = found.setdefault(os.path.realpath(folder), OwnedFolder(folder, []))
            projects = map(Project.at, roots)
            owned.projects.extend(project for project in projects if project.has_diary())
    return list(found.values())


def _roots_by_folder(home: str, slug: str) -> dict[str, list[str]]:
    """Return the projects with this slug. One that is not on this machine still has its memory."""
    default = os.path.join(home, slug, "memory")
    found: dict[str, list[str]] = {}
    for root in _roots(os.path.abspath(os.sep), slug):
        folder = memory_folder(root)
        # A work tree or subfolder uses its main project's folder, which has its own owner.
        if folder == default or not folder.startswith(home + os.sep):
            found.setdefault(folder, []).append(root)
    return found or {default: []}


def only_project(owned: OwnedFolder) -> Project:
    """Return whose diary to mirror. A linked work tree gives way to its main one."""
    main = [project for project in owned.projects if not project.is_linked]
    projects = main or owned.projects
    if not projects:
        raise MemtoadError("no_diary", "Its project has no diary on this machine.")
    if len(projects) > 1:
        raise MemtoadError(
            "shared_folder",
            f"{projects[0].root} and {projects[1].root} share this folder. "
            "Give each its own autoMemoryDirectory, or put one under `never` in the scope file.",
        )
    return projects[0]


def _roots(folder: str, slug: str) -> Iterator[str]:
    """A slug cannot be read back as a path, so descend through the folders that could spell it."""
    spelled = claude_folders.project_slug(folder)
    if spelled == slug:
        yield folder
    elif slug.startswith((spelled.removesuffix("-") + "-")[: claude_folders.SLUG_LIMIT]):
        try:
            with os.scandir(folder) as entries:
                children = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        except OSError:
            return
        for child in children:
            yield from _roots(child, slug)
