"""What the user's files should hold, given the answers and the fragments that Copier rendered.

Each part of an installation is one function, called from `plan_install`. A file that no part
plans has Memtoad's lines taken out, so switching a part off needs no code of its own.
"""

from __future__ import annotations

import os
import posixpath

from memtoad import fragments
from memtoad.diary import access
from memtoad.diary.lock import locked
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import (
    diary_place,
    engine_copy,
    git_commands,
    git_hook,
    modes,
    recorded_source,
    skills,
)
from memtoad.install.clone import plan_clone, write_clone
from memtoad.install.plan import agent_files, rule_files
from memtoad.install.shared_files import LICENCE_FILES, Edits, InstallPlan, holds_ours, shared_names
from memtoad.project import Project


def plan_install(project: Project, *, first: bool = False, source: str = "") -> InstallPlan:
    """Plan every part, and refuse what could not be written. Nothing is written yet.

    `source` is the template's location, while the answers file does not have it yet.
    """
    access.prepare(project)
    edits = Edits(project)
    shared = shared_names(project, edits.edited_before())
    plan = InstallPlan(project, edits, notices=[], off_limits=[])
    if plan.is_private:
        plan.off_limits.extend(modes.tracked(project, shared))
    _starters(plan, first)
    agent_files.plan_claude_md(plan, first)
    rule_files.plan_gitignore(plan)
    rule_files.plan_attributes(plan)
    # On the way out of private mode, the local hooks stay and serve subfolders.
    agent_files.plan_claude_settings(plan)
    agent_files.plan_other_instructions(plan)
    agent_files.plan_other_hooks(plan)
    _portable_skills(plan)
    agent_files.plan_mcp_server(plan)
    rule_files.plan_packages(plan)
    clone = plan_clone(project, rule_files.exclude_rules(plan))
    plan.notices.extend(clone.hook.advice)
    # The licences change only with the answers, so they are the installer's to plan.
    take_out_unplanned(plan, [name for name in shared if name not in LICENCE_FILES])
    # Last, since a file that holds only the invitation still has to lose its leftovers.
    agent_files.plan_plugin_offer(plan, source or recorded_source.read(project).location)
    edits.require_writable()
    return plan._replace(clone=clone)


def write_install(plan: InstallPlan) -> None:
    """Carry out `plan_install`."""
    write_clone(plan.project, plan.clone)  # first, so that git never sees an ignored file
    plan.edits.write()


def set_up_clone(project: Project) -> str:
    """Do what `doctor --fix` does, short of any file that git could show. Returns a notice."""
    plan = plan_install(project)
    hook = plan.clone.hook
    within = [edit for edit in hook.edits if git_hook.lies_in(project.common_git_dir, edit.path)]
    clone = plan.clone._replace(hook=hook._replace(edits=within))
    edits = Edits(project)
    if LOCAL_SETTINGS in plan.edits.changes() and not project.tracks(LOCAL_SETTINGS):
        edits.put(LOCAL_SETTINGS, plan.edits.read(LOCAL_SETTINGS) or None)
    with locked(project):  # sessions may start in parallel
        write_clone(project, clone)  # first, since it has git ignore the settings
        edits.write()
    if project.config.delivery == "plugin":  # an updated plugin shows in no plan
        git_commands.keep_engine(project)
    engine_copy.remove_bytecode(project)
    changed = [
        name.removeprefix("this clone's ") for name in clone.changes(project) | edits.changes()
    ]
    if not changed:
        return ""
    return f"This clone is now set up ({', '.join(changed)}). No tracked file was changed."


def _starters(plan: InstallPlan, first: bool) -> None:
    project = plan.project
    if file := diary_place.file_in_the_way(project, project.config.diary_dir):
        raise MemtoadError(
            "in_the_way", f"{file} is a file, not a folder. Rename it, or give another diary_dir."
        )
    missing = [name for name in project.diary if not os.path.lexists(project.diary_path(name))]
    # A file that the user deleted stays deleted, and `save` creates one when it needs it.
    if first or len(missing) == len(project.diary):
        for name in missing:
            plan.edits.put(name, fragments.read(project, posixpath.basename(name)))


def _portable_skills(plan: InstallPlan) -> None:
    for name, text in skills.wanted_copies(plan.project).items():
        if obstacle := skills.obstacle_to_copy(plan.project, name):
            if obstacle not in plan.notices:
                plan.notices.append(obstacle)
        elif plan.may_edit(name):
            present = plan.edits.read(name)
            plan.edits.put(name, present if skills.is_current_copy(present, text) else text)


def take_out_unplanned(plan: InstallPlan, shared: list[str]) -> None:
    """Take Memtoad's lines out of each of these files that no part has planned."""
    untouchable = modes.untouchable(plan.project, plan.edits, shared)
    for name in shared:
        if name in untouchable or plan.edits.is_planned(name):
            continue
        if holds_ours(plan.project, name):
            plan.edits.restore(name, keep_file=name in plan.off_limits)
