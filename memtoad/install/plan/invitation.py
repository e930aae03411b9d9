"""With plugin delivery, the settings that make Claude Code offer the plugin to a teammate."""

from __future__ import annotations

import re

from memtoad.hosts import plugins
from memtoad.hosts.claude_settings import SHARED_SETTINGS
from memtoad.hosts.messages import Payload
from memtoad.install.formats import json_edit
from memtoad.install.own_files import recorded_source
from memtoad.install.plan.draft import Draft
from memtoad.install.shared_files.edits import Edits
from memtoad.project import CONFIG, Project

_MARKETPLACES = "extraKnownMarketplaces"
_MARKETPLACE = (_MARKETPLACES, plugins.NAME)
_ENABLED = (plugins.ENABLED, plugins.KEY)


def plan_invitation(draft: Draft, location: str) -> None:
    """Plan the invitation, or its removal. `location` is the template's."""
    config = draft.project.config
    if config.delivery == "plugin" and not draft.is_private:
        _invite(draft, recorded_source.git_url(location))
    elif _last_commit_invites(draft.project) and not config.is_traceless:
        withdraw(draft.edits)


def withdraw(edits: Edits) -> None:
    """Take the invitation out, unless the marketplace is one that the user set up differently."""
    text = edits.read(SHARED_SETTINGS)
    marketplace = _marketplace_in(text)
    if marketplace.names() != ["source"] or plugins.is_original(marketplace.part("source")):
        return
    text = json_edit.remove(text, _MARKETPLACE)
    if plugins.KEY in Payload(json_edit.load(text, SHARED_SETTINGS)).part(plugins.ENABLED).names():
        text = json_edit.remove(text, _ENABLED)
    edits.put(SHARED_SETTINGS, None if text.strip() == "{}" else text)


def _invite(draft: Draft, url: str) -> None:
    text = draft.edits.read(SHARED_SETTINGS)
    present = _marketplace_in(text)
    if plugins.is_original(present.part("source")):
        draft.notices.append(
            f"{SHARED_SETTINGS} invites teammates to the original Memtoad plugin. Remove its "
            f"entry from {_MARKETPLACES}, then run `doctor --fix`."
        )
    elif url:
        text = json_edit.set_default(text, _MARKETPLACE, {"source": _source(url)}, SHARED_SETTINGS)
        text = json_edit.set_default(text, _ENABLED, True, SHARED_SETTINGS)
        draft.edits.put(SHARED_SETTINGS, text)
    elif not present.names():
        draft.notices.append(
            "Teammates are not invited to install the plugin, because its source is a path on "
            f"this machine. Set _src_path in {draft.project.config.answers_file} to a git URL, "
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
