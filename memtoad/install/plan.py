"""What the user's files should hold, given the answers and the fragments that Copier rendered.

Each part of an installation is one function here, called from `plan_install`. A file that no
part plans has Memtoad's lines taken out, so switching a part off needs no code of its own.
"""

from __future__ import annotations

import os
import posixpath
from typing import NamedTuple

from memtoad import exclude, files, symlinks
from memtoad.diary import access
from memtoad.errors import MemtoadError
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SCRIPT_PREFIX, SHARED_SETTINGS
from memtoad.install import (
    agents,
    agents_md,
    block,
    copies,
    git_rules,
    json_edit,
    merge_driver,
    no_trace,
    read_rules,
    registration,
    skill_copies,
    tracking,
)
from memtoad.install.changes import Changes
from memtoad.install.clone import CloneEdits, plan_clone, write_clone
from memtoad.install.edits import Edits, start_edits
from memtoad.install.shared_files import RULE_FILE, has_users_text, holds_ours, shared_files
from memtoad.project import DIARY_FILES, ENGINE, RENDERED, Project


class InstallPlan(NamedTuple):
    """The edits that bring a project in line, and what the user should know about them."""

    project: Project
    edits: Edits
    clone: CloneEdits
    notices: list[str]
    off_limits: list[str]  # in private mode, the files that git tracks

    def changes(self) -> Changes:
        """Say what happens to each file and setting."""
        return self.edits.changes() | self.clone.changes(self.project)


def plan_install(project: Project, *, first: bool = False, subfolders: bool = False) -> InstallPlan:
    """Plan every part, and refuse what could not be written. Nothing is written yet.

    `subfolders` also makes the hooks and rules count when Claude Code starts in a subfolder.
    """
    access.prepare(project)
    edits = start_edits(project)
    shared = shared_files(project, edits.edited_before())
    off_limits = tracking.tracked(project, shared) if _is_private(project) else []
    not_planned_yet = CloneEdits([], None, None)  # its rules depend on the parts below
    plan = InstallPlan(project, edits, not_planned_yet, no_trace.notices(project), off_limits)
    _starters(plan, first)
    if agents.needs_claude_md(project.config):
        _instruction_files(plan, first)
    _ignore_rules(plan)
    _attributes(plan)
    _claude_settings(plan, subfolders)
    _other_instruction_files(plan)
    _other_hook_files(plan)
    _other_skills(plan)
    _mcp_server(plan)
    clone = plan_clone(project, _exclude_rules(plan))
    plan.notices.extend(clone.advice)
    _leftovers(plan, shared)
    edits.require_writable()
    return plan._replace(clone=clone)


def write_install(plan: InstallPlan) -> None:
    """Carry out `plan_install`."""
    plan.edits.write()
    write_clone(plan.project, plan.clone)


def read_fragment(project: Project, name: str) -> str:
    """Return a text that Copier rendered for the installer."""
    path = project.path(f"{RENDERED}/{name}")
    symlinks.require_followable(project, path)
    text = files.read_text(path)
    if text is None:
        raise MemtoadError(
            "not_installed", f"{RENDERED}/{name} is missing. Run `copier recopy --trust`."
        )
    return text


def _starters(plan: InstallPlan, first: bool) -> None:
    project = plan.project
    if os.path.isfile(project.path("diary")):
        raise MemtoadError("in_the_way", "diary is a file, not a folder. Rename it.")
    missing = [name for name in DIARY_FILES if not os.path.lexists(project.path(name))]
    # A file that the user deleted stays deleted, and `save` creates one when it needs it.
    if first or len(missing) == len(DIARY_FILES):
        for name in missing:
            plan.edits.put(name, read_fragment(project, posixpath.basename(name)))


def _instruction_files(plan: InstallPlan, first: bool) -> None:
    for folder in ("", *plan.project.config.components):
        if first or os.path.isdir(plan.project.path(folder)):
            _claude_md(plan, folder)
        else:
            plan.notices.append(f"The component {folder} is not a folder here, so it has no block.")


def _claude_md(plan: InstallPlan, folder: str) -> None:
    project = plan.project
    rule = posixpath.join(folder, RULE_FILE)
    if holds_ours(project, rule) or agents_md.would_be_silenced(project, folder):
        if not project.config.is_traceless or _may_edit(plan, rule):
            _put_block(plan, rule, import_agents=False)
        return
    shared = posixpath.join(folder, "CLAUDE.md")
    local = posixpath.join(folder, "CLAUDE.local.md")
    is_link = plan.edits.is_link(shared)
    name = shared
    if _is_private(project) and (
        shared in plan.off_limits or is_link or holds_ours(project, local)
    ):
        name = local
    if project.config.is_traceless and not _may_edit(plan, name):
        return
    # Claude Code reads AGENTS.md only while neither file exists, so ours must pass it on.
    old = block.find_block(plan.edits.read(name), name)
    passed_on_before = old is not None and block.AGENTS_IMPORT in old.ours
    hidden_anyway = has_users_text(project, shared) or has_users_text(project, local)
    has_agents = not is_link and has_users_text(project, posixpath.join(folder, "AGENTS.md"))
    _put_block(plan, name, import_agents=has_agents and (passed_on_before or not hidden_anyway))


def _ignore_rules(plan: InstallPlan) -> None:
    if not plan.project.config.is_traceless:
        _put_rules(plan, ".gitignore", "\n".join(_ignore_lines(plan.project)))


def _ignore_lines(project: Project) -> list[str]:
    *lines, end = read_fragment(project, "gitignore").strip().splitlines()
    if _is_private(project):
        for name in agents.private_files(project.config) + _skill_copies(project):
            if f"/{name}" not in lines:
                lines.append(f"/{name}")
    return [*lines, end]


def _skill_copies(project: Project) -> list[str]:
    present = skill_copies.present(project)
    wanted = skill_copies.wanted(project)
    return [name for name in wanted if name in present or not skill_copies.obstacle(project, name)]


def _attributes(plan: InstallPlan) -> None:
    project = plan.project
    if _is_private(project):
        return
    lines = merge_driver.attributes(project)
    # Our files are written with LF, so with core.autocrlf every update would leave them dirty.
    for name in (project.config.answers_file, *copies.skill_files(project)):
        lines.append(f"/{name} {git_rules.LF_ENDINGS}")
    for pattern in (f"{ENGINE}/**", f"{SCRIPT_PREFIX}*"):
        lines.append(f"/{pattern} {git_rules.LF_ENDINGS} {git_rules.NOT_FOR_REVIEW}")
    _put_rules(plan, ".gitattributes", git_rules.section(lines))


def _claude_settings(plan: InstallPlan, subfolders: bool) -> None:
    config = plan.project.config
    hooks = registration.project_hooks(config) if agents.needs_claude_hooks(config) else {}
    rules = read_rules.wanted_rules(config) if "claude" in config.agents else []
    if not hooks and not rules:
        return
    for name in _settings_files(plan.project, subfolders):
        if config.is_traceless and not _may_edit(plan, name):
            continue
        if _is_masked(plan, name):
            continue
        before = plan.edits.read(name)
        # Changed hooks are written again at the end, so only this order keeps a diff small.
        text = read_rules.with_rules(before, rules, name)
        text = registration.with_hooks(text, hooks, name)
        plan.edits.put(name, text)
        if rules and read_rules.FIRST_RULE not in before:
            plan.notices.append(_rules_notice(name))
        if json_edit.load(text, name).get("disableAllHooks"):
            plan.notices.append(f"{name} sets disableAllHooks, so no Memtoad hook will run.")


def _settings_files(project: Project, subfolders: bool) -> list[str]:
    if _is_private(project):
        return [LOCAL_SETTINGS]
    both = [SHARED_SETTINGS, LOCAL_SETTINGS]
    if subfolders or all(holds_ours(project, name) for name in both):
        return both  # the host runs identical hooks once
    return [SHARED_SETTINGS]


def _rules_notice(name: str) -> str:
    commands = ", ".join(read_rules.READ_COMMANDS)
    notice = f"Allow rules in {name} let the agent run the read-only commands ({commands})"
    notice += " without a permission prompt"
    if name == SHARED_SETTINGS:
        notice += ", once you trust this folder in Claude Code"
    return f"{notice}. The answer allow_reads=false declines them."


def _other_instruction_files(plan: InstallPlan) -> None:
    project = plan.project
    hosts = agents.chosen(project.config)
    only_claude_md = has_users_text(project, "CLAUDE.md")
    only_claude_md = only_claude_md and not has_users_text(project, "AGENTS.md")
    if only_claude_md and plan.edits.is_planned("CLAUDE.md"):
        hosts = [host for host in hosts if not host.falls_back_on_claude_md]
    names = agents.instruction_files(hosts)
    if project.config.agents_md and "AGENTS.md" not in names:
        names.append("AGENTS.md")
    for name in names:
        # It is planned already where CLAUDE.md is a link to it.
        if _may_edit(plan, name) and not plan.edits.is_planned(name):
            fragment = read_fragment(project, "block-0.md")
            if only_claude_md and name == "AGENTS.md":
                fragment = fragment.replace(block.END, f"{agents.READ_CLAUDE_MD}\n\n{block.END}")
            plan.edits.put(name, block.with_block(plan.edits.read(name), fragment, name))


def _other_hook_files(plan: InstallPlan) -> None:
    config = plan.project.config
    plan.notices.extend(agents.plugin_notices(config) + agents.approvals(config))
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if _may_edit(plan, name):
            plan.edits.put(name, agents.with_hooks(plan.edits.read(name), host, config))


def _other_skills(plan: InstallPlan) -> None:
    for name, text in skill_copies.wanted(plan.project).items():
        if obstacle := skill_copies.obstacle(plan.project, name):
            if obstacle not in plan.notices:
                plan.notices.append(obstacle)
        elif _may_edit(plan, name):
            present = plan.edits.read(name)
            plan.edits.put(name, present if skill_copies.is_current(present, text) else text)


def _mcp_server(plan: InstallPlan) -> None:
    name = registration.MCP_FILE
    if plan.project.config.mcp_server and _may_edit(plan, name):
        plan.edits.put(name, registration.with_server(plan.edits.read(name), name))


def _exclude_rules(plan: InstallPlan) -> list[str]:
    project = plan.project
    if _is_private(project):
        return [line for line in _ignore_lines(project) if line.startswith("/")]
    rules = exclude.diary_rules(project)
    is_hidden = files.is_masked(project.path(LOCAL_SETTINGS))
    was_ignored = is_hidden and f"/{LOCAL_SETTINGS}" in exclude.read_rules(project)
    if plan.edits.is_planned(LOCAL_SETTINGS) or was_ignored:
        rules.append(f"/{LOCAL_SETTINGS}")
    return rules


def _leftovers(plan: InstallPlan, shared: list[str]) -> None:
    untouchable = no_trace.untouchable(plan.project, plan.edits, shared)
    for name in shared:
        if name in untouchable or plan.edits.is_planned(name):
            continue
        if holds_ours(plan.project, name):
            plan.edits.restore(name, keep_file=name in plan.off_limits)


def _put_block(plan: InstallPlan, name: str, *, import_agents: bool) -> None:
    depth = name.removesuffix(RULE_FILE).count("/")
    fragment = read_fragment(plan.project, f"block-{depth}.md")
    if name.endswith(RULE_FILE):
        fragment = fragment.replace("](", "](../../")
    text = block.with_block(plan.edits.read(name), fragment, name, import_agents=import_agents)
    plan.edits.put(name, text)


def _put_rules(plan: InstallPlan, name: str, rules: str) -> None:
    plan.edits.put(name, git_rules.with_rules(plan.edits.read(name), rules))


def _may_edit(plan: InstallPlan, name: str) -> bool:
    if name in plan.off_limits:
        plan.notices.append(f"{name} is tracked, so private mode leaves it alone.")
        return False
    return not _is_masked(plan, name)


def _is_masked(plan: InstallPlan, name: str) -> bool:
    if files.is_masked(plan.project.path(name)):
        plan.notices.append(f"A sandbox hides {name}. Run `doctor --fix` outside it.")
        return True
    return False


def _is_private(project: Project) -> bool:
    return project.config.gitignore_mode == "private"
