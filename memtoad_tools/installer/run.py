"""An install or an update, and what it tells the user."""

from __future__ import annotations

import os
from typing import NamedTuple

from memtoad.config import Config
from memtoad.diary import access, moving, recovery, versions
from memtoad.errors import MemtoadError
from memtoad.install import (
    Changes,
    agents,
    builds,
    change_lines,
    diary_place,
    doctor,
    hand_kept,
    modes,
)
from memtoad.install.plan import write_install
from memtoad.install.shared_files import InstallPlan
from memtoad.project import Project
from memtoad_tools.installer import answers, engine_files, ignored_engine, updating
from memtoad_tools.installer.planning import plan_run

# Names a file in which the installer leaves its report, or its error, as JSON.
REPORT_VARIABLE = "MEMTOAD_INSTALL_REPORT"


class UnfinishedError(MemtoadError):
    """The installer stopped after it had begun to write the user's files."""


def prepare_update(project: Project, template: str) -> None:
    """Meet a damaged file before Copier starts an update, which it cannot roll back."""
    try:
        versions.catch_up(project)
        access.remember_place(project, project.diary.folder)  # the answer may be about to change
        wanted = engine_files.wanted_copies(template, project.config.delivery)
        engine_files.plan_copies(project, wanted)
        plan_run(project)
    except MemtoadError as error:
        if error.code not in ("not_installed", "bad_config"):  # the update mends these
            raise
    updating.begin(project, template)


def install(project: Project, template: str, *, first: bool) -> InstallReport:
    """Copy the engine, and bring the user's files and this clone in line."""
    updating.remove_obsolete(project)
    # The engine goes first: if a file of the user's stops the rest, `doctor --fix` has to run.
    wanted = engine_files.wanted_copies(template, project.config.delivery)
    engine_files.write_copies(project, engine_files.plan_copies(project, wanted))

    source_notices = answers.settle(project, template)
    skill_notices = updating.put_edits_back(project)
    ignored_engine.tell_teammates(project)

    restored = moving.gather(project) + recovery.before_install(project)
    had_diary = project.has_diary()
    were_ignored = modes.ignored_writing(project)
    plan = plan_run(project, first=first)
    try:
        write_install(plan)
        notices = restored + plan.notices + skill_notices
        notices += state_notices(project, were_ignored) + source_notices
    except MemtoadError as error:
        raise UnfinishedError(error.code, error.message) from None
    updating.end(project, template)
    mode = project.config.gitignore_mode
    if first:
        headline = f"Memtoad is installed, in {mode} mode."
        next_step = step_after_install(project.config, had_diary)
        found = hand_kept.survey(project)
        offer = found.offer(hand_kept.importer(project)) if found.paths else ""
    else:
        headline = f"Memtoad is up to date, in {mode} mode."
        next_step = step_after_update(plan)
        offer = ""
    return InstallReport(headline, plan.changes(), notices, next_step, offer)


class InstallReport(NamedTuple):
    """`changes` are those to the user's files and clone, and `offer` names memory to import."""

    headline: str
    changes: Changes
    notices: list[str]
    next_step: str
    offer: str

    def __str__(self) -> str:
        lines = [self.headline, *change_lines(self.changes)]
        lines += [f"Note: {notice}" for notice in self.notices]
        if self.offer:
            lines.append(self.offer)
        lines.append(f"Next: {self.next_step}")
        return "\n".join(lines)


def state_notices(project: Project, were_ignored: list[str]) -> list[str]:
    """Say what needs attention once everything is written."""
    config = project.config
    findings = [*modes.findings(project), *diary_place.findings(project), *builds.findings(project)]
    notices = [finding.message for finding in (*findings, *doctor.python_findings())]
    if ignored_engine.is_ignored(project):
        notices.append(ignored_engine.notice(project))
    if exposed := _exposed(project, were_ignored):
        notices.append(
            f"No longer ignored, so read before you commit: {', '.join(exposed)}. A teammate who "
            "has an ignored copy should move it aside before pulling, or git overwrites it."
        )
    for name in config.kept_skills:
        notices.append(f"The project already has a skill called {name}; it was kept.")
    if config.mcp_server:
        need = "The MCP server needs the `memtoad` command"
        notices.append(f"{need} on PATH (`uv tool install` your Memtoad clone).")
    if not project.git_dir:
        notices.append(
            f"This is not a git repository. After `git init`, run `{project.command} doctor --fix`."
        )
    return notices


def _exposed(project: Project, were_ignored: list[str]) -> list[str]:
    """Return those of the files that could now be committed."""
    still_ignored = project.git.ignored(were_ignored)
    left = [name for name in were_ignored if os.path.exists(project.path(name))]
    return [name for name in left if name not in still_ignored]


def step_after_install(config: Config, had_diary: bool) -> str:
    """Say what to do next."""
    skill = "/startup" if had_diary else "/bootstrap to write the first entries"
    start = f"start Claude Code here and run {skill}."
    if "claude" not in config.agents:
        start = f"start {_titles(config)} here and ask for the skill {skill.lstrip('/')}."
    if config.is_traceless:
        return start
    to_commit = ".gitignore" if config.gitignore_mode == "private" else "the new files"
    return f"commit {to_commit}, {start}"


def step_after_update(plan: InstallPlan) -> str:
    """Say what to do next."""
    if not plan.project.config.is_traceless:
        return "review the changes, if there are any, and commit them."
    if cleared := [name for name in plan.edits.changes() if name in plan.off_limits]:
        return f"commit {', '.join(cleared)}, from which Memtoad's lines were taken out."
    return f"start a new session of {_titles(plan.project.config)}."


def _titles(config: Config) -> str:
    """Name the chosen hosts, as in "start Codex or OpenCode"."""
    return " or ".join(host.title for host in agents.chosen(config))
