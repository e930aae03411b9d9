"""What the hosts' instruction files and settings should hold."""

from __future__ import annotations

import copy
import os
import posixpath
import re

from memtoad import fragments
from memtoad.hosts import plugins
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.hosts.messages import Payload
from memtoad.install import agent_settings, agents, block, json_edit, recorded_source
from memtoad.install.shared_files import RULE_FILE, Edits, InstallPlan, has_users_text, holds_ours
from memtoad.project import CONFIG, Project

_AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
_CLAUDE = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_READ_CLAUDE_MD = "This project's instructions are in [CLAUDE.md](CLAUDE.md). Read that first."

_MARKETPLACES = "extraKnownMarketplaces"
_MARKETPLACE = (_MARKETPLACES, plugins.NAME)
_ENABLED = (plugins.ENABLED, plugins.KEY)


def plan_claude_md(plan: InstallPlan, first: bool) -> None:
    """Put the block into the root and each component, where Claude Code will read it."""
    project = plan.project
    if all(host.instruction_file != "CLAUDE.md" for host in agents.chosen(project.config)):
        return
    for folder in ("", *project.config.components):
        if first or os.path.isdir(project.path(folder)):
            _claude_md(plan, folder)
        else:
            notice = f"The component {folder} is not a folder here, so it has no block."
            plan.notices.append(notice)


def plan_other_instructions(plan: InstallPlan) -> None:
    """Put the block into the files of the hosts that do not read CLAUDE.md."""
    project = plan.project
    hosts = agents.chosen(project.config)
    has_claude_md = has_users_text(project, "CLAUDE.md")
    only_claude_md = has_claude_md and not has_users_text(project, "AGENTS.md")
    if only_claude_md and plan.edits.is_planned("CLAUDE.md"):
        hosts = [host for host in hosts if not host.falls_back_on_claude_md]
    names = agents.instruction_files(hosts)
    if project.config.agents_md and "AGENTS.md" not in names:
        names.append("AGENTS.md")
    for name in names:
        # It is planned already where CLAUDE.md is a link to it.
        if plan.may_edit(name) and not plan.edits.is_planned(name):
            fragment = fragments.read(project, fragments.ROOT_BLOCK)
            if only_claude_md and name == "AGENTS.md":
                last = block.LINT_AGAIN
                fragment = fragment.replace(last, f"{_READ_CLAUDE_MD}\n\n{last}")
            plan.edits.put(name, block.with_block(plan.edits.read(name), fragment, name))


def _claude_md(plan: InstallPlan, folder: str) -> None:
    project = plan.project
    rule = posixpath.join(folder, RULE_FILE)
    if holds_ours(project, rule) or _would_silence_agents_md(project, folder):
        if not project.config.is_traceless or plan.may_edit(rule):
            _put_block(plan, rule, import_agents=False)
        return
    shared = posixpath.join(folder, "CLAUDE.md")
    local = posixpath.join(folder, "CLAUDE.local.md")
    is_link = plan.edits.is_link(shared)
    name = shared
    if plan.is_private and (shared in plan.off_limits or is_link or holds_ours(project, local)):
        name = local
    if project.config.is_traceless and not plan.may_edit(name):
        return
    # Claude Code reads AGENTS.md only while neither file exists, so ours must pass it on.
    old = block.find_block(plan.edits.read(name), name)
    passed_on_before = old is not None and block.AGENTS_IMPORT in old.ours
    hidden_anyway = has_users_text(project, shared) or has_users_text(project, local)
    has_agents = not is_link and has_users_text(project, posixpath.join(folder, "AGENTS.md"))
    _put_block(plan, name, import_agents=has_agents and (passed_on_before or not hidden_anyway))


def _would_silence_agents_md(project: Project, folder: str) -> bool:
    """Claude Code reads AGENTS.md files only while there is no CLAUDE.md."""
    for name in _CLAUDE:
        if any(os.path.lexists(project.path(os.path.join(place, name))) for place in ("", folder)):
            return False
    above = ["../" * steps for steps in range(1, project.prefix.count("/") + 1)]
    names = project.git.paths("ls-files", "-co", "--exclude-standard", "--", "*/AGENTS.md")
    # Git lists no ignored file, and none outside the project.
    for place in ("", *project.config.components, *above):
        names += [os.path.join(place, name) for name in _AGENTS]
    return any(has_users_text(project, name) for name in names)


def _put_block(plan: InstallPlan, name: str, *, import_agents: bool) -> None:
    up = "../" * name.count("/")
    fragment = fragments.read(plan.project, fragments.ROOT_BLOCK).replace("](", f"]({up}")
    text = block.with_block(plan.edits.read(name), fragment, name, import_agents=import_agents)
    plan.edits.put(name, text)


def plan_claude_settings(plan: InstallPlan) -> None:
    """Register the hooks and the allow rules with Claude Code."""
    config = plan.project.config
    hooks = agent_settings.project_hooks(config) if agents.needs_claude_hooks(config) else {}
    rules = agent_settings.wanted_allow_rules(config) if "claude" in config.agents else []
    if not hooks and not rules:
        return
    names = _settings_files(plan)
    for name in names:
        if config.is_traceless and not plan.may_edit(name):
            continue
        if not plan.can_see(name):
            continue
        # Changed hooks are written again at the end, so only this order keeps a diff small.
        text = agent_settings.with_allow_rules(plan.edits.read(name), rules, name)
        is_repeat = name != names[0]
        text = agent_settings.with_hooks(text, _repeated(hooks) if is_repeat else hooks, name)
        plan.edits.put(name, text)


def plan_other_hooks(plan: InstallPlan) -> None:
    """Register the hooks with each host that has a file of its own for them."""
    config = plan.project.config
    plan.notices.extend(agents.notices(config))
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if plan.may_edit(name):
            plan.edits.put(name, agent_settings.own_hook_file(plan.edits.read(name), host, config))


def plan_mcp_server(plan: InstallPlan) -> None:
    """Register the server, if it is wanted."""
    name = agent_settings.MCP_FILE
    if plan.project.config.mcp_server and plan.may_edit(name):
        plan.edits.put(name, agent_settings.with_server(plan.edits.read(name), name))


def _settings_files(plan: InstallPlan) -> list[str]:
    if plan.is_private:
        return [LOCAL_SETTINGS]
    project = plan.project
    # From a subfolder, Claude Code reads only the local settings of the repository's root.
    serves_subfolders = "claude" in project.config.agents and project.git_dir and not project.prefix
    if not serves_subfolders or project.tracks(LOCAL_SETTINGS):
        return [SHARED_SETTINGS]
    return [SHARED_SETTINGS, LOCAL_SETTINGS]  # it runs identical hooks once


def _repeated(hooks: agent_settings.HookSettings) -> agent_settings.HookSettings:
    """Copilot would run a hook once for each file. It prefers these fields, and Claude Code not."""
    repeated = copy.deepcopy(hooks)
    for groups in repeated.values():
        for group in groups:
            for handler in group["hooks"]:
                handler.update(bash="exit 0", powershell="exit 0")
    return repeated


def plan_plugin_offer(plan: InstallPlan, location: str) -> None:
    """Plan the invitation, or its removal. `location` is the template's."""
    config = plan.project.config
    if config.delivery == "plugin" and not plan.is_private:
        _invite(plan, recorded_source.git_url(location))
    elif _last_commit_invites(plan.project) and not config.is_traceless:
        withdraw_plugin_offer(plan.edits)


def withdraw_plugin_offer(edits: Edits) -> None:
    """Take the invitation out, unless the marketplace is one that the user set up differently."""
    text = edits.read(SHARED_SETTINGS)
    marketplace = _marketplace_in(text)
    if marketplace.names() != ["source"] or plugins.is_original(marketplace.part("source")):
        return
    text = json_edit.remove(text, _MARKETPLACE)
    if plugins.KEY in Payload(json_edit.load(text, SHARED_SETTINGS)).part(plugins.ENABLED).names():
        text = json_edit.remove(text, _ENABLED)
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
        text = json_edit.set_default(text, _MARKETPLACE, {"source": _source(url)}, SHARED_SETTINGS)
        text = json_edit.set_default(text, _ENABLED, True, SHARED_SETTINGS)
        plan.edits.put(SHARED_SETTINGS, text)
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
