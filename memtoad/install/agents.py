"""What the chosen agents need in a project, worked out from the table of hosts alone."""

from __future__ import annotations

from memtoad.config import Config
from memtoad.hosts import claude, table
from memtoad.hosts.claude_settings import SHARED_SETTINGS
from memtoad.hosts.table import Host

_CLAUDE_MD = "CLAUDE.md"


def chosen(config: Config) -> list[Host]:
    """Return the hosts that the `agents` answer names."""
    return [host for host in table.every() if host.name in config.agents]


def served(config: Config) -> list[Host]:
    """Return the chosen hosts that get hooks and skills. The plugin's are Claude Code's."""
    if config.delivery == "project":
        return chosen(config)
    return [host for host in chosen(config) if not _has_own_hook_file(host)]


def with_own_hook_file(config: Config) -> list[Host]:
    """Return the hosts for which the project gets a further hook file."""
    return [host for host in served(config) if _has_own_hook_file(host)]


def needs_claude_hooks(config: Config) -> bool:
    """Say whether Claude Code's settings have to name the hooks, for it or for another host."""
    return config.delivery == "project" and not all(map(_has_own_hook_file, chosen(config)))


def instruction_files(hosts: list[Host]) -> list[str]:
    """Return the files, other than CLAUDE.md, in which these hosts look for the block."""
    return sorted({host.instruction_file for host in hosts} - {_CLAUDE_MD})


def files_of(hosts: list[Host]) -> list[str]:
    """Return the instruction and hook files that these hosts do not share with Claude Code."""
    return instruction_files(hosts) + [host.hook_file for host in hosts if _has_own_hook_file(host)]


def skill_folders(hosts: list[Host]) -> list[str]:
    """Return the folders, other than Claude Code's, in which these hosts look for skills."""
    return sorted({host.skills_folder for host in hosts} - {claude.HOST.skills_folder})


def private_files(config: Config) -> list[str]:
    """Return the chosen hosts' files that git has to ignore in private mode."""
    hook_files = [host.hook_file for host in with_own_hook_file(config)]
    return instruction_files(chosen(config)) + hook_files


def notices(config: Config) -> list[str]:
    """Say which hosts the plugin does not reach, and what others need before they run hooks."""
    unreached = [
        f"The plugin is for Claude Code and Copilot CLI, so {host.title} gets the block, but no "
        "hooks or skills. Choose delivery=project to give it those."
        for host in chosen(config)
        if host not in served(config)
    ]
    return unreached + [host.approval for host in served(config) if host.approval]


def _has_own_hook_file(host: Host) -> bool:
    """Say whether a host's hooks are registered outside Claude Code's settings."""
    return host.hook_file not in ("", SHARED_SETTINGS)
