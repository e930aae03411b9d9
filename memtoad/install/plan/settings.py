"""The hooks, the allow rules and the MCP server, in the hosts' settings files."""

from __future__ import annotations

import copy

from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.install import agents
from memtoad.install.formats import allow_rules, hook_settings, json_edit, mcp_settings
from memtoad.install.plan.draft import Draft


def plan_for_claude(draft: Draft) -> None:
    """Register the hooks and the allow rules with Claude Code."""
    config = draft.project.config
    hooks = hook_settings.project_hooks(config) if agents.needs_claude_hooks(config) else {}
    rules = allow_rules.wanted_rules(config) if "claude" in config.agents else []
    if not hooks and not rules:
        return
    names = _settings_files(draft)
    for name in names:
        if config.is_traceless and not draft.may_edit(name):
            continue
        if not draft.can_see(name):
            continue
        before = draft.edits.read(name)
        # Changed hooks are written again at the end, so only this order keeps a diff small.
        text = allow_rules.with_rules(before, rules, name)
        is_repeat = name != names[0]
        text = hook_settings.with_hooks(text, _repeated(hooks) if is_repeat else hooks, name)
        draft.edits.put(name, text)
        if rules and not is_repeat and allow_rules.FIRST_RULE not in before:
            draft.notices.append(_rules_notice(name))
        if json_edit.load(text, name).get("disableAllHooks"):
            draft.notices.append(f"{name} sets disableAllHooks, so no Memtoad hook will run.")


def plan_for_others(draft: Draft) -> None:
    """Register the hooks with each host that has a file of its own for them."""
    config = draft.project.config
    draft.notices.extend(agents.notices(config))
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if draft.may_edit(name):
            draft.edits.put(name, hook_settings.own_hook_file(draft.edits.read(name), host, config))


def plan_mcp_server(draft: Draft) -> None:
    """Register the server, if it is wanted."""
    name = mcp_settings.FILE
    if draft.project.config.mcp_server and draft.may_edit(name):
        draft.edits.put(name, mcp_settings.with_server(draft.edits.read(name), name))


def _settings_files(draft: Draft) -> list[str]:
    if draft.is_private:
        return [LOCAL_SETTINGS]
    project = draft.project
    # From a subfolder, Claude Code reads only the local settings of the repository's root.
    serves_subfolders = "claude" in project.config.agents and project.git_dir and not project.prefix
    if not serves_subfolders or project.tracks(LOCAL_SETTINGS):
        return [SHARED_SETTINGS]
    return [SHARED_SETTINGS, LOCAL_SETTINGS]  # it runs identical hooks once


def _repeated(hooks: hook_settings.HookSettings) -> hook_settings.HookSettings:
    """Copilot would run a hook once for each file. It prefers these fields, and Claude Code not."""
    repeated = copy.deepcopy(hooks)
    for groups in repeated.values():
        for group in groups:
            group["hooks"][0].update(bash="exit 0", powershell="exit 0")
    return repeated


def _rules_notice(name: str) -> str:
    commands = ", ".join(allow_rules.READ_COMMANDS)
    notice = f"Allow rules in {name} let the agent run the read-only commands ({commands})"
    notice += " without a permission prompt"
    if name == SHARED_SETTINGS:
        notice += ", once you trust this folder in Claude Code"
    return f"{notice}. The answer allow_reads=false declines them."
