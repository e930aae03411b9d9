"""Our hooks, allow rules and MCP server in the hosts' JSON settings. Every other byte stays.

JSON has no comments to mark a rule with. Ours are `FIRST_ALLOW_RULE` and the known rules after it,
so an equal rule that the user had before the install stays theirs, in every clone.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from memtoad.config import Config
from memtoad.errors import MemtoadError
from memtoad.hosts import claude, launch, table
from memtoad.hosts.claude_settings import Handler, our_handlers
from memtoad.hosts.messages import Moment
from memtoad.hosts.table import Hook, Host
from memtoad.install import agents, json_edit
from memtoad.project import ENGINE
from memtoad.recall.advertised import SHORT_COMMAND
from memtoad.recall.briefing.room import parts_for

# The value of "hooks" in a settings file: each event's groups of handlers.
HookSettings = dict[str, list[dict[str, Any]]]

_FORMATTING = re.compile(r"""[\s'";,()]""")  # what a formatter may change in a script

# No option of these may write to the project or run a program of the caller's choice. The installed
# `memtoad` gets no rule, because its `search --semantic` downloads a model.
READ_COMMANDS = ("brief", "list", "search", "show", "status")
# The gate asks for a note, and a commit must cost the user no prompt of ours.
_COMMANDS = (*READ_COMMANDS, "note")
_SHORT_RULES = [f"Bash({SHORT_COMMAND} {command} *)" for command in _COMMANDS]
_ENGINE_RULES = [f"Bash(python3 {ENGINE} {command} *)" for command in _COMMANDS]
FIRST_ALLOW_RULE = _SHORT_RULES[0]  # it stays the first when someone sorts the list
_ALLOW = ("permissions", "allow")

MCP_FILE = ".mcp.json"
_SERVER = {"command": "memtoad", "args": ["mcp"]}
_SERVER_KEYS = ("mcpServers", "memtoad")


def plugin_hooks() -> HookSettings:
    """Return every hook, as hooks/hooks.json has them. The plugin serves projects of all kinds."""
    parts = range(parts_for(Config().briefing_limit))
    return _settings(claude.HOST.hooks, [{"command": launch.plugin_line(part)} for part in parts])


def project_hooks(config: Config, host: Host = claude.HOST) -> HookSettings:
    """Return the hooks that a project's answers call for on a host."""
    briefs_at_prompt = "prompt" in host.briefs_again_at
    optional: dict[Moment, bool] = {
        "session_start": config.recall != "off",
        "subagent_start": config.recall != "off",
        "prompt": config.recall == "full" or (config.recall != "off" and briefs_at_prompt),
        "before_compaction": config.recall != "off",
        "stop": config.checkpoint_reminder,
    }
    wanted = [hook for hook in host.hooks if optional.get(hook.moment, True)]
    parts = parts_for(config.briefing_limit) if host is claude.HOST else 1
    return _settings(wanted, [_lines(config, host, part) for part in range(parts)])


def _lines(config: Config, host: Host, part: int) -> dict[str, str]:
    """Return the fields of a handler that say what it runs."""
    powershell = launch.powershell_line(host.name, part)
    is_private = config.gitignore_mode == "private"
    lines = {"command": launch.sh_line(host.name, part, private=is_private)}
    readers = [host]
    if host is claude.HOST:  # a host without a hook file runs these too
        readers = [other for other in agents.chosen(config) if not other.hook_file]
    if config.hook_shell == "powershell" and not host.windows_field:
        lines["command"] = powershell
        if host is claude.HOST:
            lines["shell"] = "powershell"
    for reader in readers:
        if reader.windows_field and not part:
            lines[reader.windows_field] = powershell
    return lines


def with_hooks(text: str, wanted: HookSettings, name: str) -> str:
    """Register exactly the wanted hooks, leaving other people's alone."""
    settings = json_edit.load(text, name)
    if _registered(settings) == wanted:
        return text
    for handler in reversed(list(our_handlers(settings))):  # so that the earlier places stay true
        text = _without_handler(text, handler, name)
    for event, groups in wanted.items():
        # Added empty, the object is spread over lines even in a file that has only one.
        text = json_edit.set_default(text, ["hooks"], {}, name)
        text = json_edit.extend(text, ["hooks", event], groups, name)
    return text


def own_hook_file(text: str, host: Host, config: Config) -> str:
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
        return with_hooks(text, project_hooks(config, host), name)
    except MemtoadError as error:
        raise MemtoadError(error.code, f"{error.message.rstrip('.')}, {instead}.") from None


def is_whole_hook_file(name: str, text: str) -> bool:
    """Say whether this is a hook file of which every line is Memtoad's."""
    is_named = any(host.hook_text and host.hook_file == name for host in table.every())
    return is_named and "Memtoad's plugin for" in text


def _settings(hooks: Sequence[Hook], parts: list[dict[str, str]]) -> HookSettings:
    """`parts` has the lines of each hook that a briefing comes through. Others need the first."""
    settings: HookSettings = {}
    for hook in hooks:
        handler = {"type": "command", **parts[0], "timeout": hook.timeout}
        group: dict[str, Any] = {}
        if hook.matcher:
            group["matcher"] = hook.matcher
        group["hooks"] = [{**handler, **dict(hook.options)}]
        if hook.moment in ("session_start", "subagent_start"):
            group["hooks"] += [{"type": "command", **lines} for lines in parts[1:]]
        settings.setdefault(hook.event, []).append(group)
    return settings


def _registered(settings: dict[str, Any]) -> HookSettings:
    """Return our hooks alone, in their groups."""
    groups: dict[tuple[str, int], dict[str, Any]] = {}
    for handler in our_handlers(settings):
        group = settings["hooks"][handler.event][handler.group]
        ours = groups.setdefault((handler.event, handler.group), {**group, "hooks": []})
        ours["hooks"].append(group["hooks"][handler.place])
    registered: HookSettings = {}
    for (event, _), ours in groups.items():
        registered.setdefault(event, []).append(ours)
    return registered


def _without_handler(text: str, handler: Handler, name: str) -> str:
    group = ("hooks", handler.event, handler.group)
    if len(json_edit.load(text, name)["hooks"][handler.event][handler.group]["hooks"]) == 1:
        return json_edit.remove(text, group)  # a matcher is of no use without a handler
    return json_edit.remove(text, [*group, "hooks", handler.place])


def wanted_allow_rules(config: Config) -> list[str]:
    """Return the rules that a project's answers call for."""
    if not config.allow_reads:
        return []
    if config.delivery == "plugin":  # the project has no engine
        return _SHORT_RULES
    return _SHORT_RULES + _ENGINE_RULES


def with_allow_rules(text: str, wanted: list[str], name: str) -> str:
    """Allow exactly the wanted rules, leaving other people's alone."""
    rules = json_edit.lookup(text, _ALLOW, list, name)
    for place in reversed(_our_places(rules)):  # so that the earlier places stay true
        if rules[place] not in wanted:
            text = json_edit.remove(text, [*_ALLOW, place])
    for rule in wanted:
        if rule not in rules:
            text = json_edit.extend(text, _ALLOW, [rule], name)
    return text


def _our_places(rules: list[Any]) -> list[int]:
    if FIRST_ALLOW_RULE not in rules:
        return []
    known = _SHORT_RULES + _ENGINE_RULES
    return [
        place for place in range(rules.index(FIRST_ALLOW_RULE), len(rules)) if rules[place] in known
    ]


def with_server(text: str, name: str) -> str:
    """Add the server. One of that name that the user set up differently stays theirs."""
    return json_edit.set_default(text, _SERVER_KEYS, _SERVER, name)


def without_server(text: str, name: str) -> str:
    """Take out the server that `with_server` added."""
    if json_edit.lookup(text, ["mcpServers"], dict, name).get("memtoad") != _SERVER:
        return text
    return json_edit.remove(text, _SERVER_KEYS)
