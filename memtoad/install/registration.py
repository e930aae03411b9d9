"""The hooks and the MCP server, as Claude Code's settings files name them."""

from __future__ import annotations

from memtoad.config import Config
from memtoad.install import json_edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Groups = dict[str, list[dict[str, Any]]]

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
MCP_SERVER = {"command": "memtoad", "args": ["mcp"]}
_SCRIPTS = ".claude/hooks/memtoad_"
# Event, matcher, script. The recorder also listens for failures, as in `git commit && false`.
_HOOKS = (
    ("PreToolUse", "Bash", "gate"),
    ("PostToolUse", "Bash", "record"),
    ("PostToolUseFailure", "Bash", "record"),
    ("PreToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit", "recall"),
    ("SessionStart", "", "recall"),
    ("UserPromptSubmit", "", "recall"),
    ("PreCompact", "", "recall"),
    ("Stop", "", "recall"),
)
# Python exits 2 when its script is missing, and 2 would block the user, hence `|| exit 1`.
_PLUGIN_COMMAND = 'python3 -I -S "${CLAUDE_PLUGIN_ROOT}/hooks/memtoad_%s.py" || exit 1'
# The project folder is where Claude Code was launched, which may be a subfolder. On a branch
# without Memtoad there is no script, and nothing to say.
_PROJECT_COMMAND = (
    f'cd "$CLAUDE_PROJECT_DIR"; s={_SCRIPTS}%s.py; '
    '[ -f $s ] || cd "$(git rev-parse --show-toplevel)"; [ ! -f $s ] || python3 -I -S $s || exit 1'
)


def hook_groups(config: Config | None) -> Groups:
    """Return the hooks that a project needs, or with None all of them, for the plugin."""
    wanted = {
        "SessionStart": not config or config.recall != "off",
        "UserPromptSubmit": not config or config.recall == "full",
        "PreCompact": not config or config.recall != "off",
        "Stop": not config or config.checkpoint_reminder,
    }
    groups: Groups = {}
    for event, matcher, script in _HOOKS:
        if wanted.get(event, True):
            command = (_PROJECT_COMMAND if config else _PLUGIN_COMMAND) % script
            seconds = 120 if event == "SessionStart" else 20  # it may have to build the index
            handler = {"type": "command", "command": command, "timeout": seconds}
            if script == "gate":
                handler["if"] = "Bash(*git*)"  # `*commit*` would miss an alias
            matching = {"matcher": matcher} if matcher else {}
            groups.setdefault(event, []).append({**matching, "hooks": [handler]})
    return groups


def our_handlers(settings: dict[str, Any]) -> Iterator[tuple[str, int, int, dict[str, Any]]]:
    """Yield the event, group number, number within the group and handler of each hook of ours."""
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for place, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict) and _SCRIPTS in str(handler.get("command")):
                    yield event, number, place, handler


def with_hooks(text: str, wanted: Groups, name: str) -> str:
    """Register exactly the wanted hooks, leaving other people's alone."""
    settings = json_edit.load(text, name)
    present: Groups = {}
    for event, number, _, handler in our_handlers(settings):
        group = settings["hooks"][event][number]
        present.setdefault(event, []).append({**group, "hooks": [handler]})
    if present == wanted:
        return text
    for event, number, place, _ in reversed(list(our_handlers(settings))):
        events = json_edit.load(text, name)["hooks"]
        # Take the handler out together with each container that held nothing else.
        path: list[str | int] = ["hooks", event, number, "hooks", place]
        for depth, holder in ((3, events[event][number]["hooks"]), (2, events[event]), (1, events)):
            if len(holder) > 1:
                break
            path = path[:depth]
        text = json_edit.remove(text, path)
    for event, groups in wanted.items():
        if "hooks" not in json_edit.load(text, name):
            text = json_edit.add(text, [], "hooks", {})
        events = json_edit.load(text, name)["hooks"]
        json_edit.require(events, dict, name, '"hooks"')
        json_edit.require(events.get(event, []), list, name, f'"hooks.{event}"')
        if event not in events:
            text = json_edit.add(text, ["hooks"], event, groups)
        for group in groups if event in events else ():
            text = json_edit.add(text, ["hooks", event], None, group)
    return text


def with_server(text: str, wanted: bool, name: str) -> str:
    """Add or remove the MCP server. One that the user set up differently stays theirs."""
    settings = json_edit.load(text, name)
    servers = settings.get("mcpServers", {})
    json_edit.require(servers, dict, name, '"mcpServers"')
    if wanted and "mcpServers" not in settings:
        return json_edit.add(text, [], "mcpServers", {"memtoad": MCP_SERVER})
    if wanted and "memtoad" not in servers:
        return json_edit.add(text, ["mcpServers"], "memtoad", MCP_SERVER)
    if not wanted and servers.get("memtoad") == MCP_SERVER:
        return json_edit.remove(text, ["mcpServers", "memtoad"][: 1 + (len(servers) > 1)])
    return text
