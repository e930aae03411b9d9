"""Setting a clone up when a session starts in it, so that a teammate has to run nothing."""

from __future__ import annotations

from memtoad.diary.lock import locked
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install.clone import git_commands, hook_places, write_clone
from memtoad.install.own_files import engine_copy
from memtoad.install.plan import plan_install
from memtoad.install.shared_files.edits import start_edits
from memtoad.project import Project


def set_up(project: Project) -> str:
    """Do what `doctor --fix` does, short of any file that git could show. Returns a notice."""
    plan = plan_install(project)
    hook = plan.clone.hook
    within = [edit for edit in hook.edits if hook_places.lies_in(project.common_git_dir, edit.path)]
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
