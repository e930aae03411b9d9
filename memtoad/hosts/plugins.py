"""The Claude Code plugins that are installed, and where they came from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from memtoad import files
from memtoad.git import Git
from memtoad.hosts import claude_folders
from memtoad.hosts.messages import Payload

NAME = "memtoad"  # of the plugin, and of its marketplace
KEY = f"{NAME}@{NAME}"
ENABLED = "enabledPlugins"
# The plugin that Memtoad descends from has the same name. A fork of it is known by its files.
_ORIGINAL = "humantypo/memtoad"
_ORIGINAL_FILES = ("hooks/check-diary-staged.sh", "commands/session-historian.md")


class Release(NamedTuple):
    """What a plugin is at. Either part may be unknown."""

    version: str = ""
    commit: str = ""


class Plugin(NamedTuple):
    """One installation."""

    name: str
    marketplace: str
    folder: str
    revision: Release
    project: str  # set when it is installed for one project only
    marketplace_folder: str  # the host's local copy
    marketplace_source: Payload


def installed() -> Iterator[Plugin]:
    """Yield each installed plugin."""
    folder = os.path.join(claude_folders.config_folder(), "plugins")
    marketplaces = _read(folder, "known_marketplaces.json")
    plugins = _read(folder, "installed_plugins.json").part("plugins")
    for key in plugins.names():
        name, _, marketplace = key.partition("@")
        known = marketplaces.part(marketplace)
        usual_folder = os.path.join(folder, "marketplaces", marketplace)
        for record in plugins.parts(key) or [plugins.part(key)]:  # older hosts wrote no list
            yield Plugin(
                name=name,
                marketplace=marketplace,
                folder=record.text("installPath"),
                revision=Release(record.text("version"), record.text("gitCommitSha")),
                project=record.text("projectPath"),
                marketplace_folder=known.text("installLocation") or usual_folder,
                marketplace_source=known.part("source"),
            )


def on_offer(plugin: Plugin) -> Release:
    """Return what the local copy of the plugin's marketplace offers."""
    location = plugin.marketplace_folder
    listed = _read(location, ".claude-plugin/marketplace.json").parts("plugins")
    entry = next((entry for entry in listed if entry.text("name") == plugin.name), Payload(None))
    if entry.part("source").names():  # the plugin lives in another repository
        return Release(entry.text("version"))
    manifest = _read(location, entry.text("source"), ".claude-plugin/plugin.json")
    version = manifest.text("version") or entry.text("version")
    if not os.path.exists(os.path.join(location, ".git")):
        return Release(version)
    return Release(version, Git(location).commit_id("HEAD"))


def own_plugin() -> Plugin | None:
    """Return Memtoad's plugin, if it is installed."""
    namesakes = (plugin for plugin in installed() if plugin.name == NAME)
    return next((plugin for plugin in namesakes if not _is_original_plugin(plugin)), None)


def original_plugins() -> list[Plugin]:
    """Return each installation of the original plugin."""
    return [plugin for plugin in installed() if plugin.name == NAME and _is_original_plugin(plugin)]


def is_original(marketplace_source: Payload) -> bool:
    """Say whether a marketplace is the original plugin's repository."""
    address = marketplace_source.text("repo") or marketplace_source.text("url")
    return address.lower().rstrip("/").removesuffix(".git").endswith(_ORIGINAL)


def _is_original_plugin(plugin: Plugin) -> bool:
    if any(os.path.exists(os.path.join(plugin.folder, name)) for name in _ORIGINAL_FILES):
        return True
    return is_original(plugin.marketplace_source)


def disabled_by(plugin: Plugin, settings_paths: list[str]) -> str:
    """Return the settings file that turns a plugin off. The first that names the plugin decides."""
    key = f"{plugin.name}@{plugin.marketplace}"
    for path in settings_paths:
        switches = _read(path).part(ENABLED)
        if key in switches.names():
            return "" if switches.flag(key) else path
    return ""


def template_source() -> str:
    """Return what to give Copier. A git source is best, since `copier update` needs one."""
    plugin = own_plugin()
    if plugin and (source := _for_copier(plugin.marketplace_source)):
        return source
    checkout = os.path.normpath(os.path.join(os.path.abspath(__file__), "../../.."))
    if os.path.exists(os.path.join(checkout, "copier.yml")):
        return checkout
    return "PATH_OF_A_MEMTOAD_CLONE"


def _for_copier(source: Payload) -> str:
    url = source.text("url")
    if source.text("repo"):
        return f"gh:{source.text('repo')}"
    if source.text("source") == "git" and url:
        return f"git+{url}" if "://" in url else url
    return source.text("path") if os.path.isdir(source.text("path")) else ""


def _read(*parts: str) -> Payload:
    return Payload(files.read_state(os.path.join(*parts)))
