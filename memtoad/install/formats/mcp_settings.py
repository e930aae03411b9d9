"""The MCP server, as `.mcp.json` names it."""

from __future__ import annotations

from memtoad.install.formats import json_edit

FILE = ".mcp.json"
_SERVER = {"command": "memtoad", "args": ["mcp"]}
_KEYS = ("mcpServers", "memtoad")


def with_server(text: str, name: str) -> str:
    """Add the server. One of that name that the user set up differently stays theirs."""
    return json_edit.set_default(text, _KEYS, _SERVER, name)


def without_server(text: str, name: str) -> str:
    """Take out the server that `with_server` added."""
    if json_edit.lookup(text, ["mcpServers"], dict, name).get("memtoad") != _SERVER:
        return text
    return json_edit.remove(text, _KEYS)
