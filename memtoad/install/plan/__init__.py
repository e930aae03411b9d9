"""What the user's files should hold, given the answers and the fragments that Copier rendered.

Each part of an installation is one function, called from `plan_install`. A file that no part
plans has Memtoad's lines taken out, so switching a part off needs no code of its own.
"""

from __future__ import annotations

import os
import posixpath
from typing import NamedTuple

from memtoad import fragments
from memtoad.diary import access
from memtoad.diary.lock import locked
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import (
    Changes,
    diary_place,
    engine_copy,
    git_commands,
    git_hook,
    modes,
    recorded_source,
    skills,
)
from memtoad.install.clone import CloneEdits, plan_clone, write_clone
from memtoad.install.plan import agent_files, rule_files
from memtoad.install.shared_files import Draft, Edits, holds_ours, shared_names, start_edits
from memtoad.project import Project


class InstallPlan(NamedTuple):
    """The edits that bring a project in line, and what the user should know about them."""

    project: Project
    edits: Edits
    clone: CloneEdits
    notices: list[str]
    off_limits: list[str]  # in private mode, the files that git tracks

    def changes(self) -> Changes:
        """Say what happens to each file and setting."""
        return self.edits.changes() | self.clone.changes(self.project)


def plan_install(project: Project, *, first: bool = False, source: str = "") -> InstallPlan:
    """Plan every part, and refuse what could not be written. Nothing is written yet.

    `source` is the template's location, while the answers file does not have it yet.
    """
    access.prepare(project)
    edits = start_edits(project)
    shared = shared_names(project, edits.edited_before())
    draft = Draft(project, edits, modes.no_trace_notices(project), off_limits=[])
    if draft.is_private:
        draft.off_limits.extend(modes.tracked(project, shared))
    _starters(draft, first)
    agent_files.plan_claude_md(draft, first)
    rule_files.plan_gitignore(draft)
    rule_files.plan_attributes(draft)
    # On the way out of private mode, the local hooks stay and serve subfolders.
    agent_files.plan_claude_settings(draft)
    agent_files.plan_other_instructions(draft)
    agent_files.plan_other_hooks(draft)
    _portable_skills(draft)
    agent_files.plan_mcp_server(draft)
    rule_files.plan_packages(draft)
    rule_files.plan_licences(draft, first)
    clone = plan_clone(project, rule_files.exclude_rules(draft))
    draft.notices.extend(clone.hook.advice)
    _leftovers(draft, shared)
    # Last, since a file that holds only the invitation still has to lose its leftovers.
    agent_files.plan_plugin_offer(draft, source or recorded_source.read(project).location)
    edits.require_writable()
    return InstallPlan(project, edits, clone, draft.notices, draft.off_limits)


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
    edits = start_edits(project)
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


def _starters(draft: Draft, first: bool) -> None:
    project = draft.project
    if file := diary_place.file_in_the_way(project, project.config.diary_dir):
        raise MemtoadError(
            "in_the_way", f"{file} is a file, not a folder. Rename it, or give another diary_dir."
        )
    missing = [name for name in project.diary if not os.path.lexists(project.diary_path(name))]
    # A file that the user deleted stays deleted, and `save` creates one when it needs it.
    if first or len(missing) == len(project.diary):
        for name in missing:
            draft.edits.put(name, fragments.read(project, posixpath.basename(name)))


def _portable_skills(draft: Draft) -> None:
    for name, text in skills.wanted_copies(draft.project).items():
        if obstacle := skills.obstacle_to_copy(draft.project, name):
            if obstacle not in draft.notices:
                draft.notices.append(obstacle)
        elif draft.may_edit(name):
            present = draft.edits.read(name)
            draft.edits.put(name, present if skills.is_current_copy(present, text) else text)


def _leftovers(draft: Draft, shared: list[str]) -> None:
    untouchable = modes.untouchable(draft.project, draft.edits, shared)
    for name in shared:
        if name in untouchable or draft.edits.is_planned(name):
            continue
        if holds_ours(draft.project, name):
            draft.edits.restore(name, keep_file=name in draft.off_limits)
