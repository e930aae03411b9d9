"""The Claude Code plugins that are installed, and where they came from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memtoad import files
from memtoad.git import Git
from memtoad.hosts import claude_folders


@dataclass(frozen=True)
class Plugin:
    """One installation. `market` is the marketplace's record, which may be empty."""

    name: str
    marketplace: str
    folder: str
    version: str
    commit: str
    project: str
    market: dict[str, Any]

    def latest(self) -> tuple[str, str]:
        """Return the version and the commit that the local copy of the marketplace offers."""
        location = str(self.market.get("installLocation", ""))
        if not os.path.isdir(location):
            return "", ""
        catalogue = files.read_state(os.path.join(location, ".claude-plugin", "marketplace.json"))
        entries = _objects(catalogue.get("plugins"))
        entry = next((entry for entry in entries if entry.get("name") == self.name), {})
        source = entry.get("source", ".")
        if not isinstance(source, str):  # the plugin lives in another repository
            return str(entry.get("version", "")), ""
        manifest = files.read_state(os.path.join(location, source, ".claude-plugin", "plugin.json"))
        has_history = os.path.exists(os.path.join(location, ".git"))
        commit = Git(location).commit_id("HEAD") if has_history else ""
        return str(manifest.get("version") or entry.get("version", "")), commit


def installed() -> Iterator[Plugin]:
    """Yield each installed plugin."""
    folder = os.path.join(claude_folders.config_folder(), "plugins")
    markets = files.read_state(os.path.join(folder, "known_marketplaces.json"))
    listed = files.read_state(os.path.join(folder, "installed_plugins.json")).get("plugins")
    for key, records in listed.items() if isinstance(listed, dict) else ():
        name, _, marketplace = key.partition("@")
        default = {"installLocation": os.path.join(folder, "marketplaces", marketplace)}
        market = next(iter(_objects(markets.get(marketplace))), default)
        for record in _objects(records):
            fields = ("installPath", "version", "gitCommitSha", "projectPath")
            path, version, commit, project = (str(record.get(field) or "") for field in fields)
            yield Plugin(name, marketplace, path, version, commit, project, market)


def own_plugin() -> Plugin | None:
    """Return Memtoad's plugin, if it is installed."""
    return next((plugin for plugin in installed() if plugin.name == "memtoad"), None)


def template_source() -> str:
    """Return what to give Copier. A git source is best, since `copier update` needs one."""
    plugin = own_plugin()
    for source in _objects(plugin.market.get("source") if plugin else None):
        if source.get("repo"):
            return f"gh:{source['repo']}"
        if source.get("source") == "git" and source.get("url"):
            return f"git+{source['url']}" if "://" in source["url"] else str(source["url"])
        if os.path.isdir(str(source.get("path"))):
            return str(source["path"])
    here = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return here if os.path.exists(os.path.join(here, "copier.yml")) else "PATH_OF_A_MEMTOAD_CLONE"


def _objects(value: object) -> list[dict[str, Any]]:
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)
    ]
