"""The diary's merge driver: named in `.gitattributes`, and defined in each clone's config."""

from __future__ import annotations

from memtoad.install.clone.git_commands import config_name, start_kept
from memtoad.project import Project

_MERGE = "merge --marker-size %L %O %A %B"
_PLAIN_MERGE = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"


def config_key(project: Project) -> str:
    """Return the key under which git looks for the driver."""
    return f"merge.{config_name(project)}.driver"


def command(project: Project) -> str:
    """Return the driver, or nothing in private mode, where git never merges the diary."""
    if project.config.gitignore_mode == "private":
        return ""
    return start_kept(project).call(_MERGE, otherwise=_PLAIN_MERGE)


def attributes(project: Project) -> list[str]:
    """Return the lines that give the driver to each diary file that is tracked."""
    tracked = [name for name in project.diary if name not in project.ignored_diary_files]
    return [f"{name} merge={config_name(project)}" for name in tracked]
