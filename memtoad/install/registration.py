"""The hooks and the MCP server, as the hosts' settings files name them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from memtoad.config import Config
from memtoad.hosts import claude, launch
from memtoad.hosts.claude_settings import Handler, our_handlers
from memtoad.hosts.host import Hook, Host
from memtoad.hosts.messages import Moment
from memtoad.install import json_edit

# The value of "hooks" in a settings file: each event's groups of handlers.
HookSettings = dict[str, list[dict[str, Any]]]

MCP_FILE = ".mcp.json"
_MCP_SERVER = {"command": "memtoad", "args": ["mcp"]}


def plugin_hooks() -> HookSettings:
    """Return every hook, as hooks/hooks.json has them. The plugin serves projects of all kinds."""
    return _settings(claude.HOST.hooks, launch.plugin_command)


def project_hooks(config: Config, host: Host = claude.HOST) -> HookSettings:
    """Return the hooks that a project's answers call for on a host."""
    optional: dict[Moment, bool] = {
        "session_start": config.recall != "off",
        "subagent_start": config.recall != "off",
        "prompt": config.recall == "full",
        "before_compaction": config.recall != "off",
        "stop": config.checkpoint_reminder,
    }
    wanted = [hook for hook in host.hooks if optional.get(hook.moment, True)]
    if host is claude.HOST:  # other hosts run these too, so the hook works out who is calling
        return _settings(wanted, launch.project_command)
    return _settings(wanted, lambda script: launch.project_command(script, host.name))


def _settings(hooks: Sequence[Hook], command: Callable[[str], str]) -> HookSettings:
    settings: HookSettings = {}
    for hook in hooks:
        handler = {"type": "command", "command": command(hook.script), "timeout": hook.timeout}
        group: dict[str, Any] = {}
        if hook.matcher:
            group["matcher"] = hook.matcher
        group["hooks"] = [{**handler, **dict(hook.options)}]
        settings.setdefault(hook.event, []).append(group)
    return settings


def with_hooks(text: str, wanted: HookSettings, name: str) -> str:
    """Register exactly the wanted hooks, leaving other people's alone."""
    settings = json_edit.load(text, name)
    if _registered(settings) == wanted:
        return text
    for handler in reversed(list(our_handlers(settings))):  # so that the earlier places stay true
        text = _without_handler(text, handler, name)
    for event, groups in wanted.items():
        text = _with_groups(text, event, groups, name)
    return text


def _registered(settings: dict[str, Any]) -> HookSettings:
    """Return our hooks alone, each in a group of its own."""
    registered: HookSettings = {}
    for handler in our_handlers(settings):
        group = settings["hooks"][handler.event][handler.group]
        alone = {**group, "hooks": [group["hooks"][handler.place]]}
        registered.setdefault(handler.event, []).append(alone)
    return registered


def _without_handler(text: str, handler: Handler, name: str) -> str:
    """Take a handler out, together with each container that holds nothing else."""
    events = json_edit.load(text, name)["hooks"]
    groups = events[handler.event]
    if len(groups[handler.group]["hooks"]) > 1:
        return json_edit.remove(
            text, ["hooks", handler.event, handler.group, "hooks", handler.place]
        )
    if len(groups) > 1:
        return json_edit.remove(text, ["hooks", handler.event, handler.group])
    if len(events) > 1:
        return json_edit.remove(text, ["hooks", handler.event])
    return json_edit.remove(text, ["hooks"])


def _with_groups(text: str, event: str, groups: list[dict[str, Any]], name: str) -> str:
    if "hooks" not in json_edit.load(text, name):
        text = json_edit.add(text, [], "hooks", {})
    events = json_edit.load(text, name)["hooks"]
    json_edit.require(events, dict, name, '"hooks"')
    if event not in events:
        return json_edit.add(text, ["hooks"], event, groups)
    json_edit.require(events[event], list, name, f'"hooks.{event}"')
    for group in groups:
        text = json_edit.add(text, ["hooks", event], None, group)
    return text


def with_server(text: str, name: str) -> str:
    """Add the MCP server. One of that name that the user set up differently stays theirs."""
    if "mcpServers" not in json_edit.load(text, name):
        return json_edit.add(text, [], "mcpServers", {"memtoad": _MCP_SERVER})
    if "memtoad" not in _servers(text, name):
        return json_edit.add(text, ["mcpServers"], "memtoad", _MCP_SERVER)
    return text


def without_server(text: str, name: str) -> str:
    """Take out the server that `with_server` added."""
    servers = _servers(text, name)
    if servers.get("memtoad") != _MCP_SERVER:
        return text
    if len(servers) == 1:  # ours is the only server, so the empty object goes too
        return json_edit.remove(text, ["mcpServers"])
    return json_edit.remove(text, ["mcpServers", "memtoad"])


def _servers(text: str, name: str) -> dict[str, Any]:
    servers = json_edit.load(text, name).get("mcpServers", {})
    json_edit.require(servers, dict, name, '"mcpServers"')
    return dict(servers)
