"""Where a project stands in the way of the answer `leave_no_trace`."""

from __future__ import annotations

from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import agents
from memtoad.install.modes import tracking
from memtoad.install.own_files import portable_skills, skills
from memtoad.install.shared_files.edits import Edits
from memtoad.install.shared_files.names import RULE_FILE
from memtoad.install.shared_files.our_part import holds_ours
from memtoad.project import ENGINE, Project


def untouchable(project: Project, edits: Edits, names: list[str]) -> list[str]:
    """Return the tracked files, except those that hold lines written in this clone.

    Such lines come out when the answer is switched on. Any others are a teammate's.
    """
    if not project.config.is_traceless:
        return []
    return [name for name in tracking.tracked(project, names) if not edits.left_lines_in(name)]


def notices(project: Project) -> list[str]:
    """Say what the answer switches off, or that it has no effect."""
    config = project.config
    if config.leave_no_trace and not config.is_traceless:
        return [
            f"leave_no_trace has no effect in {config.gitignore_mode} mode. "
            "Set it to false, or choose private mode."
        ]
    return []


def problems(project: Project) -> list[str]:
    """Say what keeps an installation from working, or from staying out of sight."""
    if not project.config.is_traceless:
        return []
    messages = []
    if _lacks_hooks(project):
        messages.append(
            f"Git tracks {LOCAL_SETTINGS}, so leave_no_trace cannot register the hooks, and there "
            "is no briefing, guard or gate. Untrack that file, or choose delivery=plugin."
        )
    if visible := _visible_files(project):
        messages.append(
            f"Git does not ignore {visible[0]}. Run `doctor --fix`. If that does not help, a `!` "
            "rule in a .gitignore outranks .git/info/exclude: narrow it, or set leave_no_trace "
            "to false."
        )
    return messages


def _lacks_hooks(project: Project) -> bool:
    if not agents.needs_claude_hooks(project.config) or holds_ours(project, LOCAL_SETTINGS):
        return False
    return bool(tracking.tracked(project, [LOCAL_SETTINGS]))


def _visible_files(project: Project) -> list[str]:
    names = [*project.diary, ENGINE, project.config.answers_file, *skills.installed_files(project)]
    others = agents.private_files(project.config) + portable_skills.present(project)
    for name in (LOCAL_SETTINGS, "CLAUDE.md", "CLAUDE.local.md", RULE_FILE, *others):
        if holds_ours(project, name):
            names.append(name)
    pathspecs = [f":(literal){name}" for name in names]
    return project.git.paths("ls-files", "--others", "--exclude-standard", "--", *pathspecs)
