"""An install, an update or a clone's first session, and what each tells the user."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.config import Config
from memtoad.diary import access, moving, recovery, versions
from memtoad.diary.lock import locked
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import (
    Changes,
    agents,
    builds,
    change_lines,
    diary_place,
    doctor,
    engine_copy,
    git_commands,
    git_hook,
    hand_kept,
    modes,
    recorded_source,
    updating,
)
from memtoad.install.clone import write_clone
from memtoad.install.plan import InstallPlan, plan_install, write_install
from memtoad.install.shared_files import start_edits
from memtoad.project import Project

# Names a file in which the installer leaves its report, or its error, as JSON.
REPORT_VARIABLE = "MEMTOAD_INSTALL_REPORT"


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


def install(project: Project, template: str, *, first: bool) -> InstallReport:
    """Copy the engine, and bring the user's files and this clone in line."""
    updating.remove_obsolete(project)
    # The engine goes first: if a file of the user's stops the rest, `doctor --fix` has to run.
    wanted = engine_copy.wanted_copies(template, project.config.delivery)
    engine_copy.write_copies(project, engine_copy.plan_copies(project, wanted))

    source_notices = recorded_source.settle(project, template)
    skill_notices = updating.put_edits_back(project)
    engine_copy.tell_teammates(project)

    restored = moving.gather(project) + recovery.before_install(project)
    had_diary = project.has_diary()
    were_ignored = modes.ignored_writing(project)
    plan = plan_install(project, first=first)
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
    notices = modes.mismatches(project) + modes.no_trace_problems(project)
    findings = [*diary_place.findings(project), *builds.findings(project)]
    notices += [finding.message for finding in (*findings, *doctor.python_findings())]
    if engine_copy.is_ignored(project):
        notices.append(engine_copy.ignored_notice(project))
    if exposed := modes.exposed(project, were_ignored):
        notices.append(
            f"No longer ignored, so read before you commit: {', '.join(exposed)}. A teammate who "
            "has an ignored copy should move it aside before pulling, or git overwrites it."
        )
    for name in config.kept_skills:
        notices.append(f"The project already has a skill called {name}; it was kept.")
    if need := doctor.need_for_command(config):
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
