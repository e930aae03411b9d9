"""The plan of an install or an update: the engine's, with what `doctor` has no use for."""

from __future__ import annotations

from collections.abc import Iterator

from memtoad import exclude
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.install import agent_settings, json_edit, peek
from memtoad.install.plan import plan_install, take_out_unplanned
from memtoad.install.shared_files import LICENCE_FILES, InstallPlan
from memtoad.project import Project
from memtoad_tools.installer.licences import plan_licences


def plan_run(project: Project, *, first: bool = False, source: str = "") -> InstallPlan:
    """Plan every part as `plan_install` does, and then the licences. Nothing is written yet."""
    if first:
        _refuse_to_expose(project)
    plan = plan_install(project, first=first, source=source)
    plan.notices.extend(_notices(plan))
    plan_licences(plan, first)
    take_out_unplanned(plan, list(LICENCE_FILES))
    plan.edits.require_writable()
    return plan


def _refuse_to_expose(project: Project) -> None:
    """`git clean` takes a private install's answers, and the default mode would share its diary."""
    if project.config.gitignore_mode == "private" or not project.git_dir:
        return
    if exclude.folder_rule(project.diary.folder) in exclude.read_rules(project):
        raise MemtoadError(
            "private_diary",
            "An earlier install kept this clone's diary private. Install with "
            "-d gitignore_mode=private. To share the diary, change that answer in an update.",
        )


def _notices(plan: InstallPlan) -> Iterator[str]:
    config = plan.project.config
    if config.leave_no_trace and not config.is_traceless:
        yield (
            f"leave_no_trace has no effect in {config.gitignore_mode} mode. "
            "Set it to false, or choose private mode."
        )
    name = LOCAL_SETTINGS if plan.is_private else SHARED_SETTINGS
    rule = agent_settings.FIRST_ALLOW_RULE
    is_new = plan.edits.is_planned(name) and rule not in peek(plan.project, name)
    if is_new and rule in plan.edits.read(name):
        yield (
            f"{name} lets the agent read the diary and add notes without asking. "
            "allow_reads=false declines that."
        )
    for name in filter(plan.edits.is_planned, (SHARED_SETTINGS, LOCAL_SETTINGS)):
        if json_edit.load(plan.edits.read(name), name).get("disableAllHooks"):
            yield f"{name} sets disableAllHooks, so no Memtoad hook will run."
