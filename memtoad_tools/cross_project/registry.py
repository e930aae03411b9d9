"""The diaries that the user has registered for `--all-projects`."""

import json
import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, TypeAdapter, ValidationError

from memtoad import files
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project, find_project
from memtoad.text.lines import BOM

_NAME_LIMIT = 60  # the name is printed beside every hit


def _absolute_folder(written: str) -> str:
    folder = os.path.expanduser(written)
    if "\0" in folder or not os.path.isabs(folder):
        raise ValueError("not an absolute path")
    return folder


_REGISTRY = TypeAdapter(dict[str, Annotated[str, AfterValidator(_absolute_folder)]])


def registry_path() -> str:
    """Return the list's file. It records a choice, so it is configuration and not a cache."""
    base = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser(os.path.join("~", ".config"))
    return os.path.join(base, "memtoad", "projects.json")


def parse_registry(text: str, source: str) -> dict[str, str]:
    """Return folders by name. Damage is refused, because the next write would lose the list."""
    try:
        folders = _REGISTRY.validate_python(json.loads(text.removeprefix(BOM).strip() or "{}"))
    except ValidationError:
        problem = f'{source} must hold names and absolute paths, as in {{"shop": "/code/shop"}}'
    except (ValueError, RecursionError) as error:
        problem = f"{source}:{getattr(error, 'lineno', 1)}: this is not valid JSON"
    else:
        return dict(sorted(folders.items()))
    raise MemtoadError(
        "bad_registry", f"{problem}. Mend the file, or delete it and add the projects again."
    )


def registered() -> dict[str, str]:
    """Return every registered folder by name, whether or not it is still there."""
    return parse_registry(files.read_text(registry_path()) or "", registry_path())


def is_present(folder: str) -> bool:
    """Say whether a registered folder still has its diary."""
    return os.path.isdir(folder) and Project.at(folder).has_diary()


def other_projects(current: Project | None) -> tuple[list[tuple[str, Project]], list[str]]:
    """Return the registered diaries by name, without the current one, and warnings."""
    found = []
    warnings = []
    seen = {_identity(current)} if current else set()
    for name, folder in registered().items():
        if not is_present(folder):
            warnings.append(
                f"The project '{name}' has no diary at {folder} any more, so it was skipped. "
                "Run `memtoad projects add` in its new folder, or `memtoad projects remove` it."
            )
            continue
        project = Project.at(folder)
        if _identity(project) not in seen:
            seen.add(_identity(project))
            found.append((name, project))
    return found, warnings


def unreadable(name: str, error: MemtoadError) -> str:
    """Return the warning for another project's fault, which must not stop work in this one."""
    return f"The project '{name}' was skipped. {error.message}"


def name_of(project: Project) -> str:
    """Return a project's registered name, or else one that no registered project has."""
    known = registered()
    for name, folder in known.items():
        if is_present(folder) and _identity(Project.at(folder)) == _identity(project):
            return name
    return _free_name(project, known)


def add(folder: str, name: str | None = None) -> tuple[str, str, bool]:
    """Register the project around a folder. Return its name, its root and whether that is news."""
    folder = os.path.abspath(os.path.expanduser(folder))
    if not os.path.isdir(folder):
        raise MemtoadError("not_found", f"{folder} is not a folder. Give a project's folder.")
    project = find_project(folder)
    if project is None or not project.has_diary():
        raise MemtoadError(
            "no_diary", f"There is no diary in {folder}. Set one up with `memtoad init` first."
        )
    if name is not None:
        name = name.strip()
        if not name or len(name) > _NAME_LIMIT or not name.isprintable():
            raise UsageError(f"Give --name one line of 1 to {_NAME_LIMIT} characters.")
    with _lock():
        before = registered()
        own = [known for known, path in before.items() if os.path.realpath(path) == project.root]
        after = {known: path for known, path in before.items() if known not in own}
        # A project that has moved takes its old name back.
        present = {known: path for known, path in after.items() if is_present(path)}
        if name is None:
            name = own[0] if own else _free_name(project, present)
        if holder := _spelled(name, present):
            raise MemtoadError(
                "name_taken", f"'{holder}' already names {after[holder]}. Choose another --name."
            )
        after.pop(_spelled(name, after) or name, None)
        after[name] = project.root
        if after != before:
            _write(after)
    return name, project.root, after != before


def remove(wanted: str) -> tuple[str, str]:
    """Forget a project, given by name or by folder. Return its name and its root."""
    with _lock():
        known = registered()
        name = _spelled(wanted, known)
        if name is None and wanted:
            place = os.path.realpath(os.path.expanduser(wanted))
            at_place = (other for other, path in known.items() if os.path.realpath(path) == place)
            name = next(at_place, None)
        if name is None:
            raise MemtoadError(
                "not_found",
                f"'{wanted[:200]}' is not registered. `memtoad projects list` shows what is.",
            )
        folder = known.pop(name)
        _write(known)
    return name, folder


def _identity(project: Project) -> tuple[str, str]:
    """The work trees of one repository hold one diary."""
    if project.git_dir:
        return os.path.realpath(project.common_git_dir), project.prefix
    return project.root, ""


def _spelled(name: str, known: dict[str, str]) -> str | None:
    """Return a name as the registry spells it, since letter case does not count."""
    if name in known:
        return name
    return next((other for other in known if other.casefold() == name.casefold()), None)


def _free_name(project: Project, known: dict[str, str]) -> str:
    """Use the folder's name, with as many of its parents as tell it from the others."""
    parts = Path(project.root).parts
    names = ("/".join(parts[start:]) for start in range(len(parts) - 1, 0, -1))
    return next((name for name in names if not _spelled(name, known)), project.root)


def _lock() -> AbstractContextManager[None]:
    return files.locked(f"{registry_path()}.lock")


def _write(known: dict[str, str]) -> None:
    files.write_all({registry_path(): json.dumps(known, indent=2, sort_keys=True) + "\n"})
