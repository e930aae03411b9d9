"""Examining an installation, and mending what is safe to mend."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator

from memtoad.diary import moving
from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.hosts import plugins
from memtoad.install import agents, builds, diary_place, prerequisites
from memtoad.install.changes import Changes
from memtoad.install.doctor import hooks, installed_files
from memtoad.install.modes import no_trace, tracking
from memtoad.install.own_files import (
    ignored_engine,
    recorded_source,
)
from memtoad.install.plan import plan_install, write_install
from memtoad.install.shared_files.our_part import holds_ours
from memtoad.project import Project, find_project


def not_set_up() -> Finding:
    """Say how to install, from the best source that is known."""
    project = find_project(os.getcwd())
    if project and (answers_file := ignored_engine.committed_answers(project)):
        command = ignored_engine.restore_command(answers_file)
        message = f"This clone lacks Memtoad's files. In the project's root, run: {command}"
        return Finding("error", "not_set_up", message)
    command = "copier copy --trust --defaults -d gitignore_mode=hybrid"
    if not shutil.which("copier"):
        command = f"uvx {command}"
    if plugins.own_plugin():
        command += " -d delivery=plugin"
    command += f" {shlex.quote(plugins.template_source())} ."
    message = f"Memtoad is not set up here. In the project's root, run: {command}"
    if not shutil.which("copier") and not shutil.which("uvx"):
        message += "\nNeither Copier nor uv is installed: `pipx install uv` gets you `uvx`."
    return Finding("error", "not_set_up", message)


def mend(project: Project) -> Changes:
    """Bring the shared files and this clone in line, and return what changed."""
    moving.gather(project)
    plan = plan_install(project)
    write_install(plan)
    return plan.changes()


def examine(project: Project) -> list[Finding]:
    """Return everything that is wrong."""
    return [
        *prerequisites.python_findings(),
        *_repository(project),
        *_installed_command(project),
        *installed_files.missing_code(project),
        *installed_files.outdated_parts(project),
        *hooks.registration_faults(project),
        *hooks.failed_trials(project),
        *hooks.plugin_faults(project),
        *installed_files.update_conflicts(project),
        *_source(project),
        *_agents(project),
        *_mode(project),
        *diary_place.findings(project),
        *builds.findings(project),
        *_unread_text(project),
    ]


def _repository(project: Project) -> Iterator[Finding]:
    if not project.git_dir:
        yield Finding("error", "no_git", "This is not a git repository. Run `git init`.")


def _installed_command(project: Project) -> Iterator[Finding]:
    need = prerequisites.need_for_command(project.config)
    if need and not shutil.which("memtoad"):
        # Git falls back to its own merge, but a server that cannot start has no stand-in.
        level: Level = "error" if project.config.mcp_server else "note"
        yield Finding(level, "no_command", f"{need}. Run `uv tool install` on a clone of Memtoad.")


def _source(project: Project) -> Iterator[Finding]:
    if cause := recorded_source.why_unreachable(project):
        message = (
            f"Only updates need the template, but {cause}. Correct _src_path and _commit in "
            f"{project.config.answers_file}, or run `memtoad update --source SOURCE`."
        )
        yield Finding("warning", "unreachable_source", message)


def _agents(project: Project) -> Iterator[Finding]:
    config = project.config
    for message in agents.notices(config):
        yield Finding("note", "agent", message)
    if config.gitignore_mode != "private":
        return
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if tracking.tracked(project, [name]) and not holds_ours(project, name):
            message = (
                f"Git tracks {name}, so private mode leaves it alone, and {host.title} runs no "
                f"hook. Untrack that file, or leave {host.name} out of the answer `agents`."
            )
            yield Finding("error", "agent", message)


def _mode(project: Project) -> Iterator[Finding]:
    for message in tracking.mismatches(project) + no_trace.problems(project):
        yield Finding("error", "mode", message)


def _unread_text(project: Project) -> Iterator[Finding]:
    try:
        texts = Diary.read(project).texts
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    for name, text in texts.items():
        yield from unread_text(name, text)
