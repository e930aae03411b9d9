"""Which of the hosts' instruction files get the block."""

from __future__ import annotations

import os
import posixpath

from memtoad import fragments
from memtoad.install import agents
from memtoad.install.block import editing, markers, reading
from memtoad.install.plan.draft import Draft
from memtoad.install.shared_files.names import RULE_FILE
from memtoad.install.shared_files.our_part import has_users_text, holds_ours
from memtoad.project import Project

_AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
_CLAUDE = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_READ_CLAUDE_MD = "This project's instructions are in [CLAUDE.md](CLAUDE.md). Read that first."


def plan_for_claude(draft: Draft, first: bool) -> None:
    """Put the block into the root and each component, where Claude Code will read it."""
    project = draft.project
    if not agents.needs_claude_md(project.config):
        return
    for folder in ("", *project.config.components):
        if first or os.path.isdir(project.path(folder)):
            _claude_md(draft, folder)
        else:
            notice = f"The component {folder} is not a folder here, so it has no block."
            draft.notices.append(notice)


def plan_for_others(draft: Draft) -> None:
    """Put the block into the files of the hosts that do not read CLAUDE.md."""
    project = draft.project
    hosts = agents.chosen(project.config)
    has_claude_md = has_users_text(project, "CLAUDE.md")
    only_claude_md = has_claude_md and not has_users_text(project, "AGENTS.md")
    if only_claude_md and draft.edits.is_planned("CLAUDE.md"):
        hosts = [host for host in hosts if not host.falls_back_on_claude_md]
    names = agents.instruction_files(hosts)
    if project.config.agents_md and "AGENTS.md" not in names:
        names.append("AGENTS.md")
    for name in names:
        # It is planned already where CLAUDE.md is a link to it.
        if draft.may_edit(name) and not draft.edits.is_planned(name):
            fragment = fragments.read(project, fragments.ROOT_BLOCK)
            if only_claude_md and name == "AGENTS.md":
                last = markers.LINT_AGAIN
                fragment = fragment.replace(last, f"{_READ_CLAUDE_MD}\n\n{last}")
            draft.edits.put(name, editing.with_block(draft.edits.read(name), fragment, name))


def _claude_md(draft: Draft, folder: str) -> None:
    project = draft.project
    rule = posixpath.join(folder, RULE_FILE)
    if holds_ours(project, rule) or _would_silence_agents_md(project, folder):
        if not project.config.is_traceless or draft.may_edit(rule):
            _put_block(draft, rule, import_agents=False)
        return
    shared = posixpath.join(folder, "CLAUDE.md")
    local = posixpath.join(folder, "CLAUDE.local.md")
    is_link = draft.edits.is_link(shared)
    name = shared
    if draft.is_private and (shared in draft.off_limits or is_link or holds_ours(project, local)):
        name = local
    if project.config.is_traceless and not draft.may_edit(name):
        return
    # Claude Code reads AGENTS.md only while neither file exists, so ours must pass it on.
    old = reading.find_block(draft.edits.read(name), name)
    passed_on_before = old is not None and markers.AGENTS_IMPORT in old.ours
    hidden_anyway = has_users_text(project, shared) or has_users_text(project, local)
    has_agents = not is_link and has_users_text(project, posixpath.join(folder, "AGENTS.md"))
    _put_block(draft, name, import_agents=has_agents and (passed_on_before or not hidden_anyway))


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


def _put_block(draft: Draft, name: str, *, import_agents: bool) -> None:
    up = "../" * name.count("/")
    fragment = fragments.read(draft.project, fragments.ROOT_BLOCK).replace("](", f"]({up}")
    text = editing.with_block(draft.edits.read(name), fragment, name, import_agents=import_agents)
    draft.edits.put(name, text)
