"""What the chosen agents need in a project, worked out from the table of hosts alone."""

from __future__ import annotations

import re

from memtoad.config import Config
from memtoad.errors import MemtoadError
from memtoad.hosts import table
from memtoad.hosts.claude_settings import SHARED_SETTINGS
from memtoad.hosts.host import Host
from memtoad.install import registration

_CLAUDE_MD = "CLAUDE.md"
READ_CLAUDE_MD = "This project's instructions are in [CLAUDE.md](CLAUDE.md). Read that first."
_FORMATTING = re.compile(r"""[\s'";,()]""")  # what a formatter may change in a script


def chosen(config: Config) -> list[Host]:
    """Return the hosts that the `agents` answer names."""
    return [host for host in table.every() if host.name in config.agents]


def titles(config: Config) -> str:
    """Name the chosen hosts, as in "start Codex or OpenCode"."""
    return " or ".join(host.title for host in chosen(config))


def served(config: Config) -> list[Host]:
    """Return the chosen hosts that get hooks and skills. Only Claude Code loads the plugin."""
    if config.delivery == "project":
        return chosen(config)
    return [host for host in chosen(config) if host.name == table.DEFAULT]


def has_own_hook_file(host: Host) -> bool:
    """Say whether a host's hooks are registered outside Claude Code's settings."""
    return host.hook_file not in ("", SHARED_SETTINGS)


def with_own_hook_file(config: Config) -> list[Host]:
    """Return the hosts for which the project gets a further hook file."""
    return [host for host in served(config) if has_own_hook_file(host)]


def needs_claude_hooks(config: Config) -> bool:
    """Say whether Claude Code's settings have to name the hooks, for it or for another host."""
    return config.delivery == "project" and not all(map(has_own_hook_file, chosen(config)))


def needs_claude_md(config: Config) -> bool:
    """Say whether a chosen host takes its instructions from CLAUDE.md."""
    return any(host.instruction_file == _CLAUDE_MD for host in chosen(config))


def instruction_files(hosts: list[Host]) -> list[str]:
    """Return the files, other than CLAUDE.md, in which these hosts look for the block."""
    return sorted({host.instruction_file for host in hosts} - {_CLAUDE_MD})


def files_of(hosts: list[Host]) -> list[str]:
    """Return the instruction and hook files that these hosts do not share with Claude Code."""
    return instruction_files(hosts) + [host.hook_file for host in hosts if has_own_hook_file(host)]


def private_files(config: Config) -> list[str]:
    """Return the chosen hosts' files that git has to ignore in private mode."""
    hook_files = [host.hook_file for host in with_own_hook_file(config)]
    return instruction_files(chosen(config)) + hook_files


def is_whole_hook_file(name: str, text: str) -> bool:
    """Say whether this is a hook file of which every line is Memtoad's."""
    is_named = any(host.hook_text and host.hook_file == name for host in table.every())
    return is_named and "memtoad_" in text  # it names the scripts that it runs


def with_hooks(text: str, host: Host, config: Config) -> str:
    """Return a host's own hook file, with the hooks that the answers call for."""
    name = host.hook_file
    instead = f"or leave {host.name} out of the answer `agents`"
    if host.hook_text:
        if text.strip() and not is_whole_hook_file(name, text):
            message = f"{name} is your file, and Memtoad needs that name. Rename it, {instead}."
            raise MemtoadError("in_the_way", message)
        is_current = _FORMATTING.sub("", text) == _FORMATTING.sub("", host.hook_text)
        return text if is_current else host.hook_text
    try:
        return registration.with_hooks(text, registration.project_hooks(config, host), name)
    except MemtoadError as error:
        raise MemtoadError(error.code, f"{error.message.rstrip('.')}, {instead}.") from None


def plugin_notices(config: Config) -> list[str]:
    """Say which of the chosen hosts the plugin does not reach."""
    return [
        f"Only Claude Code loads the plugin, so {host.title} gets the block, but no hooks or "
        "skills. Choose delivery=project to give it those."
        for host in chosen(config)
        if host not in served(config)
    ]


def approvals(config: Config) -> list[str]:
    """Say what each person has to do before a host runs the hooks."""
    return [host.approval for host in served(config) if host.approval]
