"""With plugin delivery, the settings that make Claude Code offer the plugin to a teammate."""

from __future__ import annotations

import re

from memtoad.hosts import plugins
from memtoad.hosts.claude_settings import SHARED_SETTINGS
from memtoad.hosts.payload import Payload
from memtoad.install import json_edit, recorded_source
from memtoad.install.edits import Edits
from memtoad.install.plan import InstallPlan
from memtoad.project import CONFIG, Project

_MARKETPLACES = "extraKnownMarketplaces"


def plan_invitation(plan: InstallPlan, location: str) -> None:
    """Add the invitation to a plan, or its removal. `location` is the template's."""
    config = plan.project.config
    if config.delivery == "plugin" and config.gitignore_mode != "private":
        _invite(plan, recorded_source.git_url(location))
    elif _last_commit_invites(plan.project) and not config.is_traceless:
        withdraw(plan.edits)


def withdraw(edits: Edits) -> None:
    """Take the invitation out, unless the marketplace is one that the user set up differently."""
    text = edits.read(SHARED_SETTINGS)
    marketplace = _marketplace_in(text)
    if marketplace.names() != ["source"] or plugins.is_original(marketplace.part("source")):
        return
    text = _without_entry(text, _MARKETPLACES, plugins.NAME)
    text = _without_entry(text, plugins.ENABLED, plugins.KEY)
    edits.put(SHARED_SETTINGS, None if text.strip() == "{}" else text)


def _invite(plan: InstallPlan, url: str) -> None:
    text = plan.edits.read(SHARED_SETTINGS)
    present = _marketplace_in(text)
    if plugins.is_original(present.part("source")):
        plan.notices.append(
            f"{SHARED_SETTINGS} invites teammates to the original Memtoad plugin. Remove its "
            f"entry from {_MARKETPLACES}, then run `doctor --fix`."
        )
    elif url:
        text = _with_entry(text, _MARKETPLACES, plugins.NAME, {"source": _source(url)})
        plan.edits.put(SHARED_SETTINGS, _with_entry(text, plugins.ENABLED, plugins.KEY, True))
    elif not present.names():
        plan.notices.append(
            "Teammates are not invited to install the plugin, because its source is a path on "
            f"this machine. Set _src_path in {plan.project.config.answers_file} to a git URL, "
            "then run `doctor --fix`."
        )


def _source(url: str) -> dict[str, str]:
    url = recorded_source.without_credentials(url)
    if github := re.fullmatch(r"https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?", url):
        return {"source": "github", "repo": github[1]}
    return {"source": "git", "url": url}


def _last_commit_invites(project: Project) -> bool:
    """Only a switch takes an invitation out: any other was the user's own doing."""
    return '"delivery": "plugin"' in project.git.ask("show", f"HEAD:./{CONFIG}")


def _marketplace_in(text: str) -> Payload:
    return Payload(json_edit.load(text, SHARED_SETTINGS)).part(_MARKETPLACES).part(plugins.NAME)


def _with_entry(text: str, section: str, key: str, value: object) -> str:
    """An entry that is there already stays as it is."""
    settings = json_edit.load(text, SHARED_SETTINGS)
    if section not in settings:
        return json_edit.add(text, [], section, {key: value})
    json_edit.require(settings[section], dict, SHARED_SETTINGS, f'"{section}"')
    if key in settings[section]:
        return text
    return json_edit.add(text, [section], key, value)


def _without_entry(text: str, section: str, key: str) -> str:
    keys = Payload(json_edit.load(text, SHARED_SETTINGS)).part(section).names()
    if key not in keys:
        return text
    if len(keys) == 1:  # the empty object goes too
        return json_edit.remove(text, [section])
    return json_edit.remove(text, [section, key])
