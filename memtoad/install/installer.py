"""An install or an update, once Copier has rendered its part."""

from __future__ import annotations

from memtoad.diary import access, moving, recovery, versions
from memtoad.errors import MemtoadError
from memtoad.install import hand_kept, report, updating
from memtoad.install.modes import tracking
from memtoad.install.own_files import engine_copy, ignored_engine, recorded_source
from memtoad.install.plan import plan_install, write_install
from memtoad.project import Project


class UnfinishedError(MemtoadError):
    """The installer stopped after it had begun to write the user's files."""


def prepare_update(project: Project, template: str) -> None:
    """Meet a damaged file before Copier starts an update, which it cannot roll back."""
    try:
        versions.catch_up(project)
        access.remember_place(project, project.diary.folder)  # the answer may be about to change
        wanted = engine_copy.wanted_copies(template, project.config.delivery)
        engine_copy.plan_copies(project, wanted)
        plan_install(project)
    except MemtoadError as error:
        if error.code not in ("not_installed", "bad_config"):  # the update mends these
            raise
    updating.begin(project, template)


def install(project: Project, template: str, *, first: bool) -> report.InstallReport:
    """Copy the engine, and bring the user's files and this clone in line."""
    updating.remove_obsolete(project)
    # The engine goes first: if a file of the user's stops the rest, `doctor --fix` has to run.
    wanted = engine_copy.wanted_copies(template, project.config.delivery)
    engine_copy.write_copies(project, engine_copy.plan_copies(project, wanted))

    source_notices = recorded_source.settle(project, template)
    skill_notices = updating.put_edits_back(project)
    ignored_engine.tell_teammates(project)

    restored = moving.gather(project) + recovery.before_install(project)
    had_diary = project.has_diary()
    were_ignored = tracking.ignored_writing(project)
    plan = plan_install(project, first=first)
    try:
        write_install(plan)
        notices = restored + plan.notices + skill_notices
        notices += report.state_notices(project, were_ignored) + source_notices
    except MemtoadError as error:
        raise UnfinishedError(error.code, error.message) from None
    updating.end(project, template)
    mode = project.config.gitignore_mode
    if first:
        headline = f"Memtoad is installed, in {mode} mode."
        next_step = report.step_after_install(project.config, had_diary)
        found = hand_kept.find(project.root)
    else:
        headline = f"Memtoad is up to date, in {mode} mode."
        next_step = report.step_after_update(plan)
        found = []
    return report.InstallReport(headline, plan.changes(), notices, next_step, found)
