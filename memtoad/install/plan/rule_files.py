"""Memtoad's rules for git, and for the tools that build packages."""

from __future__ import annotations

import os
import posixpath

from memtoad import exclude, files, fragments
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import agents, builds, git_commands, git_rules, peek, skills
from memtoad.install.shared_files import InstallPlan
from memtoad.project import ENGINE, Project


def plan_gitignore(plan: InstallPlan) -> None:
    """Keep out of git what the mode does not share."""
    if not plan.project.config.is_traceless:
        _put_rules(plan, ".gitignore", "\n".join(_ignore_lines(plan)))


def plan_attributes(plan: InstallPlan) -> None:
    """Tell git how to merge and check out the files that it tracks."""
    project = plan.project
    if plan.is_private:
        return
    lines = git_commands.merge_attributes(project)
    # Our files are written with LF, so with core.autocrlf every update would leave them dirty.
    for name in (project.config.answers_file, *skills.installed_files(project)):
        lines.append(f"/{name} {git_rules.LF_ENDINGS}")
    _put_rules(plan, ".gitattributes", git_rules.section(lines))


def plan_packages(plan: InstallPlan) -> None:
    """Keep private text and the engine out of packages. Call once the rest is planned."""
    project = plan.project
    if project.config.is_traceless:  # its diary is out of their reach, and their files out of ours
        return
    if os.path.isfile(project.path(builds.NPM_IGNORE)):  # a new one would switch .gitignore off
        _put_rules(plan, builds.NPM_IGNORE, git_rules.section(_npm_rules(plan)))
    if project.ignored_diary_files:
        # Only in a subfolder does this file outrank the list `files` of package.json.
        rules = [f"/{posixpath.basename(name)}" for name in project.diary]
        name = f"{project.config.diary_dir}/{builds.NPM_IGNORE}"
        _put_rules(plan, name, git_rules.section(rules))
    theirs = git_rules.without_rules(peek(project, builds.MANIFEST))
    taken = [name for name in builds.private_files(project) if builds.in_manifest(theirs, name)]
    rules = [f"exclude {name}" for name in taken]
    if builds.in_manifest(theirs, f"{ENGINE}/__main__.py"):
        rules.append(f"prune {ENGINE}")
    if rules:
        _put_rules(plan, builds.MANIFEST, git_rules.section(rules))


def _npm_rules(plan: InstallPlan) -> list[str]:
    """Name what Memtoad added. A file that the project had before is packed as before."""
    project = plan.project
    listed = plan.edits.read(builds.NPM_IGNORE).splitlines()
    changes = plan.edits.changes()
    names = set()
    for name in plan.edits.planned():
        is_ours = changes.get(name) == "created" or f"/{exclude.literal(name)}" in listed
        if is_ours and name != ".gitignore":  # which npm never packs
            names.add(name)
    names |= {*project.diary, *builds.private_files(project)}
    names |= {LOCAL_SETTINGS, project.config.answers_file}
    names |= {f"{skills.folder_of(name)}/" for name in skills.installed_files(project)}
    return [f"/{exclude.literal(name)}" for name in sorted(names)]


def exclude_rules(plan: InstallPlan) -> list[str]:
    """Return the rules that have to hold on every branch. Ask once the settings are planned."""
    project = plan.project
    rules = exclude.diary_rules(project)
    if plan.is_private:
        rules += [line for line in _ignore_lines(plan) if line.startswith("/")]
        return list(dict.fromkeys(rules))
    is_hidden = files.is_masked(project.path(LOCAL_SETTINGS))
    was_ignored = is_hidden and f"/{LOCAL_SETTINGS}" in exclude.read_rules(project)
    if plan.edits.is_planned(LOCAL_SETTINGS) or was_ignored:
        rules.append(f"/{LOCAL_SETTINGS}")
    return rules


def _ignore_lines(plan: InstallPlan) -> list[str]:
    project = plan.project
    *lines, end = fragments.read(project, fragments.IGNORE_RULES).strip().splitlines()
    if plan.is_private:
        for name in agents.private_files(project.config) + _own_portable_skills(project):
            if f"/{name}" not in lines:
                lines.append(f"/{name}")
    return [*lines, end]


def _own_portable_skills(project: Project) -> list[str]:
    present = skills.present_copies(project)
    names = []
    for name in skills.wanted_copies(project):
        if name in present or not skills.obstacle_to_copy(project, name):
            names.append(name)
    return names


def _put_rules(plan: InstallPlan, name: str, rules: str) -> None:
    plan.edits.put(name, git_rules.with_rules(plan.edits.read(name), rules))
