"""An install or an update, once Copier has rendered its part."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.config import Config
from memtoad.diary.backups import keeping, recovery
from memtoad.errors import MemtoadError
from memtoad.install import agents, hand_kept, prerequisites
from memtoad.install.changes import Changes, change_lines
from memtoad.install.modes import no_trace, tracking
from memtoad.install.own_files import engine_copy, ignored_engine, recorded_source, through_update
from memtoad.install.plan import InstallPlan, plan_install, write_install
from memtoad.project import Project

# Names a file in which the installer leaves its report, or its error, as JSON.
REPORT_VARIABLE = "MEMTOAD_INSTALL_REPORT"


class UnfinishedError(MemtoadError):
    """The installer stopped after it had begun to write the user's files."""


class InstallReport(NamedTuple):
    """`changes` are those to the user's files and clone, and `found` is memory to import."""

    headline: str
    changes: Changes
    notices: list[str]
    next_step: str
    found: list[str]

    def __str__(self) -> str:
        lines = [self.headline, *change_lines(self.changes)]
        # The first release's `memtoad update` finds these lines by their labels.
        lines += [f"Note: {notice}" for notice in self.notices]
        if self.found:
            lines.append(hand_kept.offer(self.found))
        lines.append(f"Next: {self.next_step}")
        return "\n".join(lines)


def prepare_update(project: Project, template: str) -> None:
    """Meet a damaged file before Copier starts an update, which it cannot roll back."""
    try:
        keeping.catch_up(project)
        engine_copy.plan_copies(
            project, engine_copy.wanted_copies(template, project.config.delivery)
        )
        plan_install(project)
    except MemtoadError as error:
        if error.code not in ("not_installed", "bad_config"):  # the update mends these
            raise
    else:
        through_update.set_edits_aside(project, template)


def install(project: Project, template: str, *, first: bool) -> InstallReport:
    """Copy the engine, and bring the user's files and this clone in line."""
    # The engine goes first: if a file of the user's stops the rest, `doctor --fix` has to run.
    wanted = engine_copy.wanted_copies(template, project.config.delivery)
    engine_copy.write_copies(project, engine_copy.plan_copies(project, wanted))

    source_notices = recorded_source.settle(project, template)
    skill_notices = through_update.merge_edits_back(project)
    ignored_engine.tell_teammates(project)

    restored = recovery.before_install(project)
    had_diary = project.has_diary()
    were_ignored = tracking.ignored_writing(project)
    plan = plan_install(project, first=first)
    try:
        write_install(plan)
        notices = restored + plan.notices + skill_notices + tracking.mismatches(project)
        notices += no_trace.problems(project) + _notices(project, were_ignored) + source_notices
    except MemtoadError as error:
        raise UnfinishedError(error.code, error.message) from None
    mode = project.config.gitignore_mode
    if first:
        headline = f"Memtoad is installed, in {mode} mode."
        next_step = _first_step(project.config, had_diary)
        found = hand_kept.find(project.root)
    else:
        headline = f"Memtoad is up to date, in {mode} mode."
        next_step = _step_after_update(plan)
        found = []
    return InstallReport(headline, plan.changes(), notices, next_step, found)


def _notices(project: Project, were_ignored: list[str]) -> list[str]:
    config = project.config
    notices = [finding.message for finding in prerequisites.python_findings()]
    if ignored_engine.is_ignored(project):
        notices.append(ignored_engine.notice(project))
    if exposed := tracking.exposed(project, were_ignored):
        notices.append(
            f"No longer ignored, so read before you commit: {', '.join(exposed)}. A teammate who "
            "has an ignored copy should move it aside before pulling, or git overwrites it."
        )
    for name in config.kept_skills:
        notices.append(f"The project already has a skill called {name}; it was kept.")
    if need := prerequisites.need_for_command(config):
        notices.append(f"{need} on PATH (`uv tool install` your Memtoad clone).")
    if not project.git_dir:
        notices.append(
            f"This is not a git repository. After `git init`, run `{project.command} doctor --fix`."
        )
    return notices


def _first_step(config: Config, had_diary: bool) -> str:
    skill = "/startup" if had_diary else "/bootstrap to write the first entries"
    start = f"start Claude Code here and run {skill}."
    if "claude" not in config.agents:
        start = f"start {agents.titles(config)} here and ask for the skill {skill.lstrip('/')}."
    if config.is_traceless:
        return start
    to_commit = ".gitignore" if config.gitignore_mode == "private" else "the new files"
    return f"commit {to_commit}, {start}"


def _step_after_update(plan: InstallPlan) -> str:
    if not plan.project.config.is_traceless:
        return "review the changes, if there are any, and commit them."
    if cleared := [name for name in plan.edits.changes() if name in plan.off_limits]:
        return f"commit {', '.join(cleared)}, from which Memtoad's lines were taken out."
    return f"start a new session of {agents.titles(plan.project.config)}."
