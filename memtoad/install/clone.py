"""What git cannot carry to a teammate: this clone's config, and its git hook."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.install import git_hook, merge_driver
from memtoad.install.changes import Changes, verb_for
from memtoad.project import Project


class Setting(NamedTuple):
    """A key of git's config. An empty value unsets it."""

    title: str
    key: str
    value: str


class CloneEdits(NamedTuple):
    """Only what differs from the clone as it is."""

    settings: list[Setting]
    hook: git_hook.HookEdit | None

    def changes(self, project: Project) -> Changes:
        """Say what happens to each setting, and to the hook."""
        changes: Changes = {}
        for setting in self.settings:
            changes[f"this clone's {setting.title}"] = "set" if setting.value else "removed"
        if self.hook:
            name = project.relative(self.hook.path) or self.hook.path
            changes[name] = verb_for(self.hook.old, self.hook.new)
        return changes


def plan_clone(project: Project, *, installed: bool = True) -> CloneEdits:
    """Return what this clone needs, to have Memtoad or to be without it."""
    if not project.git_dir:
        return CloneEdits([], None)
    wants_hook = installed and project.config.git_hook
    command = merge_driver.command(project) if installed else ""
    driver = Setting("merge driver", merge_driver.config_key(project), command)
    switch = Setting("git hook switch", git_hook.config_key(project), "true" if wants_hook else "")
    present = _local_config(project)
    settings = []
    for setting in (driver, switch):
        if present.get(setting.key.lower(), "") != setting.value:  # git lists keys in lower case
            settings.append(setting)
    if project.config.git_hook or switch in settings:
        return CloneEdits(settings, git_hook.plan_hook(project, wanted=wants_hook))
    return CloneEdits(settings, None)


def write_clone(project: Project, edits: CloneEdits) -> None:
    """Carry out `plan_clone`."""
    for setting in edits.settings:
        if setting.value:
            project.git.run("config", "--local", setting.key, setting.value)
        else:
            project.git.run("config", "--local", "--unset-all", setting.key)
    if edits.hook:
        git_hook.write_hook(edits.hook)


def _local_config(project: Project) -> dict[str, str]:
    config = {}
    for record in project.git.paths("config", "--local", "--list"):
        key, _, value = record.partition("\n")
        config[key] = value
    return config
