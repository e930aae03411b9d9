"""The memory folders that a command works on, and the projects that they belong to."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.project import Project, find_project, find_repository
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.scope import Scope

_SLUG_LIMIT = 200  # after this, a slug holds only a hash


@dataclass(frozen=True)
class Target:
    """A memory folder, with each project on this machine that has a diary and uses it."""

    folder: str
    projects: list[Project]


def current_folder() -> str:
    """Return the memory folder of the project that the command was started in."""
    here = os.getcwd()
    if project := find_project(here):
        return memory_folder(project.root)
    return memory_folder((find_repository(here) or (here,))[0])


def owned_targets(scope: Scope) -> list[Target]:
    """Return the memory folder of each project that Claude Code knows and the scope allows."""
    home = os.path.abspath(os.path.join(claude_folders.config_folder(), "projects"))
    slugs = sorted(os.listdir(home)) if os.path.isdir(home) else []
    found: dict[str, Target] = {}
    for slug in filter(scope.allows, slugs):
        default = os.path.join(home, slug, "memory")
        roots = {root: memory_folder(root) for root in _roots(os.path.abspath(os.sep), slug)}
        # A work tree or subfolder uses its main project's folder, which has its own owner.
        roots = {r: f for r, f in roots.items() if f == default or not f.startswith(home + os.sep)}
        for folder in sorted(set(roots.values())) or [default]:
            target = found.setdefault(os.path.realpath(folder), Target(folder, []))
            projects = (Project.at(root) for root in roots if roots[root] == folder)
            target.projects.extend(project for project in projects if project.has_diary())
    return list(found.values())


def only_project(target: Target) -> Project:
    """Return whose diary to mirror. A linked work tree gives way to its main one."""
    main = [p for p in target.projects if not os.path.isfile(os.path.join(p.git_dir, "commondir"))]
    projects = main or target.projects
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
    elif slug.startswith((spelled.removesuffix("-") + "-")[:_SLUG_LIMIT]):
        try:
            with os.scandir(folder) as entries:
                children = [e.path for e in entries if e.is_dir(follow_symlinks=False)]
        except OSError:
            return
        for child in children:
            yield from _roots(child, slug)
