"""From a subfolder, Claude Code reads only the local settings of the repository's root."""

from __future__ import annotations

from collections.abc import Iterator

from memtoad import files
from memtoad.findings import Finding
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install.modes import tracking
from memtoad.install.shared_files.our_part import holds_ours
from memtoad.project import Project


def findings(project: Project) -> Iterator[Finding]:
    """Say what such a session would lack."""
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        yield Finding("note", "sandbox", f"A sandbox hides {LOCAL_SETTINGS}, so it is unchecked.")
    if are_missed(project):
        skipped = " and ".join(_parts_in_settings(project))
        message = (
            f"If you launch Claude Code in a subfolder, it skips the project's {skipped}. "
            f"`doctor --fix` adds them to your {LOCAL_SETTINGS} for that."
        )
        yield Finding("note", "subfolder", message)


def are_missed(project: Project) -> bool:
    """Say whether the local settings lack Memtoad's part, and could be given it."""
    if not _parts_in_settings(project) or not project.git_dir or project.prefix:
        return False
    if tracking.tracked(project, [LOCAL_SETTINGS]):  # then it is not this person's to change
        return False
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        return False
    return not holds_ours(project, LOCAL_SETTINGS)


def _parts_in_settings(project: Project) -> list[str]:
    if "claude" not in project.config.agents:
        return []
    parts = []
    if project.config.delivery == "project":
        parts.append("hooks")
    if project.config.allow_reads:
        parts.append("allow rules")
    return parts
