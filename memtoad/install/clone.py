"""What git cannot carry to a teammate: this clone's config, git hook and exclude file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from memtoad import exclude, files
from memtoad.install import Changes, git_commands, git_hook, verb_for
from memtoad.install.git_hook import HookPlan, plan_hook, write_hook
from memtoad.project import Project


class Setting(NamedTuple):
    """A key of git's config. An empty value unsets it."""

    title: str
    key: str
    value: str


class CloneEdits(NamedTuple):
    """Only what differs from the clone as it is."""

    settings: Sequence[Setting] = ()
    hook: HookPlan = HookPlan([], [])
    exclude_rules: list[str] | None = None
    keeps_engine: bool = False

    def changes(self, project: Project) -> Changes:
        """Say what happens to each setting, to the hook and to the exclude file."""
        changes: Changes = {}
        for setting in self.settings:
            changes[f"this clone's {setting.title}"] = "set" if setting.value else "removed"
        if self.keeps_engine:
            changes["this clone's copy of the engine"] = "set"
        for edit in self.hook.edits:
            changes[project.relative(edit.path) or edit.path] = verb_for(edit.old, edit.new)
        if self.exclude_rules is not None:
            changes[exclude_name(project)] = "updated"
        return changes


def exclude_name(project: Project) -> str:
    """Return the name under which a change to the exclude file is listed."""
    return os.path.relpath(exclude.file_path(project), project.root).replace(os.sep, "/")


def plan_clone(project: Project, exclude_rules: list[str], *, installed: bool = True) -> CloneEdits:
    """Return what this clone needs, to have Memtoad or to be without it."""
    if not project.git_dir:
        return CloneEdits()
    has_hook = project.config.git_hook
    wants_hook = installed and has_hook
    command = git_commands.merge_driver(project) if installed else ""
    driver = Setting("merge driver", f"merge.{git_commands.config_name(project)}.driver", command)
    switch = Setting("git hook switch", git_hook.switch_key(project), "true" if wants_hook else "")
    settings = []
    for setting in (driver, switch):
        if project.git.ask("config", "--local", setting.key) != setting.value:
            settings.append(setting)
    hook = HookPlan([], [])
    if has_hook or switch in settings:
        hook = plan_hook(project, wanted=wants_hook)
    keeps_engine = bool(command or wants_hook) and not git_commands.is_engine_kept(project)
    if set(exclude.read_rules(project)) == set(exclude_rules):
        return CloneEdits(settings, hook, None, keeps_engine)
    files.require_writable(exclude.file_path(project))
    return CloneEdits(settings, hook, exclude_rules, keeps_engine)


def write_clone(project: Project, edits: CloneEdits) -> None:
    """Carry out `plan_clone`."""
    if edits.exclude_rules is not None:
        exclude.write_rules(project, edits.exclude_rules)
    if edits.keeps_engine:
        git_commands.keep_engine(project)
    for setting in edits.settings:
        if setting.value:
            project.git.run("config", "--local", setting.key, setting.value)
        else:
            project.git.run("config", "--local", "--unset-all", setting.key)
    for edit in edits.hook.edits:
        write_hook(edit)
