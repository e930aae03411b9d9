"""What an install or an update tells the user."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.config import Config
from memtoad.install import agents, builds, diary_place, hand_kept, prerequisites
from memtoad.install.changes import Changes, change_lines
from memtoad.install.modes import no_trace, tracking
from memtoad.install.own_files import ignored_engine
from memtoad.install.plan import InstallPlan
from memtoad.project import Project

# Names a file in which the installer leaves its report, or its error, as JSON.
REPORT_VARIABLE = "MEMTOAD_INSTALL_REPORT"


class InstallReport(NamedTuple):
    """`changes` are those to the user's files and clone, and `found` is memory to import."""

    headline: str
    changes: Changes
    notices: list[str]
    next_step: str
    found: list[str]

    def __str__(self) -> str:
        lines = [self.headline, *change_lines(self.changes)]
        lines += [f"Note: {notice}" for notice in self.notices]
        if self.found:
            lines.append(hand_kept.offer(self.found))
        lines.append(f"Next: {self.next_step}")
        return "\n".join(lines)


def state_notices(project: Project, were_ignored: list[str]) -> list[str]:
    """Say what needs attention once everything is written."""
    config = project.config
    notices = tracking.mismatches(project) + no_trace.problems(project)
    findings = [*diary_place.findings(project), *builds.findings(project)]
    notices += [finding.message for finding in (*findings, *prerequisites.python_findings())]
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


def step_after_install(config: Config, had_diary: bool) -> str:
    """Say what to do next."""
    skill = "/startup" if had_diary else "/bootstrap to write the first entries"
    start = f"start Claude Code here and run {skill}."
    if "claude" not in config.agents:
        start = f"start {agents.titles(config)} here and ask for the skill {skill.lstrip('/')}."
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
    return f"start a new session of {agents.titles(plan.project.config)}."
